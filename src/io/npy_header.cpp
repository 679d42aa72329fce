#include "io/npy_header.hpp"

#include <charconv>
#include <string_view>

#include "io/number.hpp"

namespace viewkit::detail::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';
constexpr Index max_header_bytes = 1 << 20;

/// "f8" for float64.
std::string type_code(NumberType type) {
  const char initial = type == NumberType::long_double ? 'f' : name_of(type)[0];
  return initial + std::to_string(size_of(type));
}

template <class... Parts>
[[noreturn]] void refuse(const File& file, const char* content, const Parts&... parts) {
  try {
    file.fail(parts...);
  } catch (const Error& error) {
    throw NoNumbers(error, content);
  }
}

/// Reads the Python literal {'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }.
class Dictionary {
 public:
  Dictionary(const File& file, std::string_view text) : file_(file), rest_(text) {}

  NpyHeader parse() {
    bool has_shape = false;
    bool has_order = false;
    expect("{");
    for_each_item("}", [&] {
      const std::string_view key = string();
      expect(":");
      if (key == "descr") {
        type();
      } else if (key == "fortran_order") {
        header_.fortran_order = accept("True");
        if (!header_.fortran_order) expect("False");
        has_order = true;
      } else if (key == "shape") {
        shape();
        has_shape = true;
      } else {
        file_.fail("the header has the unknown key ", quoted_excerpt(key));
      }
    });
    skip_spaces();
    if (!rest_.empty()) malformed("the end");
    if (header_.type == NumberType::none || !has_shape || !has_order) {
      file_.fail("the header lacks one of 'descr', 'fortran_order' and 'shape'");
    }
    return header_;
  }

 private:
  [[noreturn]] void malformed(std::string_view expected) const {
    file_.fail("the header is malformed: expected ", expected, " at ", quoted_excerpt(rest_));
  }

  void skip_spaces() {
    rest_.remove_prefix(lesser(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool accept(std::string_view token) {
    skip_spaces();
    const bool found = rest_.substr(0, token.size()) == token;
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  void expect(std::string_view token) {
    if (!accept(token)) malformed(token);
  }

  template <class Item>
  void for_each_item(std::string_view closing, const Item& item) {
    while (!accept(closing)) {
      item();
      if (!accept(",")) return expect(closing);
    }
  }

  std::string_view string() {
    const char* quote = accept("'") ? "'" : accept("\"") ? "\"" : nullptr;
    const std::size_t length = quote ? rest_.find(quote) : std::string_view::npos;
    if (length == std::string_view::npos) malformed("a string");
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return text;
  }

  void type() {
    if (accept("["))
      refuse(file_, "records", "holds records (a structured dtype); save each field by itself");
    const std::string_view descr = string();
    const bool has_order = descr.find_first_of("<>|=") == 0;
    const std::string_view code = descr.substr(has_order ? 1 : 0);
    header_.swapped = descr.find(native_order == '<' ? '>' : '<') == 0;
    for (auto i = int(NumberType::boolean); i <= int(NumberType::complex128); ++i) {
      header_.type = static_cast<NumberType>(i);
      if (header_.type != NumberType::bfloat16 && code == type_code(header_.type)) return;
    }
    const char* content = code.find('O') == 0             ? "pickled Python objects"
                          : code.find_first_of("US") == 0 ? "strings"
                          : code.find_first_of("Mm") == 0 ? "dates or times"
                          : code == "V2"                  ? "raw pairs of bytes"
                          : code.find('V') == 0           ? "raw records"
                                                          : "an unsupported type";
    refuse(file_, content, "holds ", content, " (dtype ", quoted_excerpt(descr), "); ",
           code == "V2" ? "if they are bfloat16, which .npy cannot name, save them as float32"
                        : "only bool, integer, float and complex arrays can be loaded");
  }

  void shape() {
    Shape& shape = header_.shape = {};
    expect("(");
    for_each_item(")", [&] {
      if (shape.rank == max_rank)
        refuse(file_, "an array of too high a rank", "the array's rank is above the limit of ",
               max_rank);
      Index& extent = shape.extents[shape.rank++];
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error != std::errc() || extent < 0) malformed("an extent from 0 to 2^63 - 1");
      rest_.remove_prefix(end - rest_.data());
      accept("L");  // Python 2 wrote long integers so.
    });
  }

  const File& file_;
  std::string_view rest_;
  NpyHeader header_;
};

std::string read_text(Input& file, Index bytes) {
  std::string text(bytes, '\0');
  text.resize(file.read(text.data(), bytes));
  return text;
}

void check_data_size(const File& file, const NpyHeader& header, Index available) {
  Index bytes = size_of(header.type);
  for (int d = 0; d < header.shape.rank; ++d) {
    // Also an empty array's other extents must multiply, for its strides.
    if (__builtin_mul_overflow(bytes, greater<Index>(header.shape.extents[d], 1), &bytes)) {
      file.fail("the shape ", extents_text(header.shape), " is larger than any file");
    }
  }
  if (header.shape.size() > 0 && bytes > available) {
    file.fail("the file is cut off or its shape is too large: ", extents_text(header.shape), " of ",
              name_of(header.type), " takes ", bytes, " bytes, but ", available,
              " follow the header");
  }
}

}  // namespace

NpyHeader read_npy_header(Input& file) {
  const std::optional<Index> size = file.size();
  if (!size) file.fail("is not a regular file, so its length cannot be checked");
  const std::string start = read_text(file, magic.size() + 2);
  if (start.empty()) refuse(file, "no array", "the file is empty");
  if (start.rfind("PK", 0) == 0) {
    refuse(file, "no array",
           "is a zip archive (.npz), not a .npy file; each of its arrays has a name");
  }
  if (start.compare(0, magic.size(), magic, 0, start.size()) != 0) {
    refuse(file, "no array", "is not a .npy file: it starts with ", quoted_excerpt(start));
  }
  if (start.size() < magic.size() + 2) file.fail("the file is cut off in its header");
  const int major = static_cast<unsigned char>(start[magic.size()]);
  const int minor = static_cast<unsigned char>(start[magic.size() + 1]);
  if (major < 1 || major > 3 || minor != 0) {
    file.fail("has format version ", major, '.', minor, "; only 1.0, 2.0 and 3.0 can be loaded");
  }

  const Index length_bytes = major == 1 ? 2 : 4;
  Index length = 0;
  int shift = 0;
  for (const unsigned char byte : read_text(file, length_bytes)) {
    length |= Index{byte} << shift;
    shift += 8;
  }
  const Index available = *size - static_cast<Index>(start.size()) - length_bytes - length;
  if (available < 0) {
    file.fail("the file is cut off in its header: it claims ", length, " bytes of header but has ",
              *size, " in all");
  }
  if (length > max_header_bytes) {
    file.fail("the header's ", length, " bytes are above the limit of ", max_header_bytes);
  }
  NpyHeader header = Dictionary(file, read_text(file, length)).parse();
  header.length = *size - available;
  check_data_size(file, header, available);
  return header;
}

NpyHeader npy_header_for(NumberType type, const Shape& shape) {
  const Shape merged = shape.merged();
  // NumPy has no bfloat16, and float32 holds all of its values.
  NpyHeader header{type == NumberType::bfloat16 ? NumberType::float32 : type, shape,
                   merged.strides[0] < merged.strides[merged.rank - 1]};
  header.length = static_cast<Index>(npy_header_bytes(header).size());
  return header;
}

Index file_size_for(const NpyHeader& header) {
  return header.length + header.shape.size() * size_of(header.type);
}

std::string npy_header_bytes(const NpyHeader& header) {
  std::string text = "{'descr': '";
  text += size_of(header.type) == 1 ? '|' : native_order;
  text += type_code(header.type) + "', 'fortran_order': ";
  text += header.fortran_order ? "True, 'shape': (" : "False, 'shape': (";
  for (int d = 0; d < header.shape.rank; ++d) {
    text += (d > 0 ? ", " : "") + std::to_string(header.shape.extents[d]);
  }
  text += header.shape.rank == 1 ? ",), }" : "), }";

  constexpr Index prefix = magic.size() + 4;
  constexpr Index alignment = 64;
  const Index length = round_up(prefix + static_cast<Index>(text.size()) + 1, alignment) - prefix;
  text.resize(length - 1, ' ');
  const std::string version_and_length{1, 0, static_cast<char>(length % 256),
                                       static_cast<char>(length / 256)};
  return std::string(magic) + version_and_length + text + '\n';
}

}  // namespace viewkit::detail::io
