// The elements of a .npy file, streamed between the file and the View.
#include <algorithm>

#include <viewkit/detail/io/io.hpp>

#include "io/npy_header.hpp"
#include "io/number.hpp"
#include "io/readers.hpp"
#include "io/staging.hpp"

namespace viewkit::detail::io {
namespace {

/// NumPy has one name for x86's 80-bit numbers, which are padded to 16 bytes, and for the 128-bit
/// ones of other machines. An x86 number has its leading bit set if and only if it has an exponent.
bool is_foreign_long_double(const char* bytes) {
  const bool has_leading_bit = (bytes[7] & 0x80) != 0;
  const bool has_exponent = (read_as<std::uint16_t>(bytes + 8) & 0x7fff) != 0;
  if (std::numeric_limits<long double>::digits == 64) return has_leading_bit != has_exponent;
  return has_leading_bit && has_exponent && read_as<std::uint32_t>(bytes + 12) == 0;
}

/// Reads pieces of the elements of `shape`, which begin at a row of the file, as another type.
class ElementReader {
 public:
  ElementReader(Input& file, const NpyHeader& header, const Shape& shape, NumberType type,
                Index first_row)
      : file_(file),
        header_(header),
        shape_(shape),
        type_(type),
        first_row_(first_row),
        stored_(piece_buffer(shape, header.type == type ? 0 : limit(), size_of(header.type))) {}

  Index limit() const { return piece_limit(greater(size_of(header_.type), size_of(type_))); }

  void operator()(char* data, Index first, Index count) const {
    if (header_.type == type_) return read_stored(data, count);
    const DefaultEnvironment environment;  // The conversion is by way of long double.
    read_stored(stored_.get(), count);
    const Index done = convert_exactly(header_.type, stored_.get(), type_, data, count);
    if (done == count) return;
    std::vector<Index> indices = indices_of(first + done, shape_, header_.fortran_order);
    if (!indices.empty()) indices[0] += first_row_;
    file_.fail<Inexact>("element ", tuple_text(indices), " is ",
                        number_text(header_.type, stored_.get() + done * size_of(header_.type), 0),
                        " (", name_of(header_.type), "), which ", name_of(type_),
                        " cannot hold exactly");
  }

 private:
  void read_stored(char* data, Index count) const {
    const Index bytes = count * size_of(header_.type);
    if (file_.read(data, bytes) != bytes)
      file_.fail("the file was cut off while it was being read");
    if (header_.swapped) {
      const Index word = size_of(header_.type) / (is_complex_type(header_.type) ? 2 : 1);
      for (Index i = 0; i < bytes; i += word) std::reverse(data + i, data + i + word);
    }
    for (Index i = 0; header_.type == NumberType::long_double && i < bytes; i += 16) {
      if (sizeof(long double) == 16 && is_foreign_long_double(data + i))
        file_.fail("holds the longdouble of another kind of machine; save it as float64 there");
    }
    if (header_.type == NumberType::boolean) {  // Any other byte in a bool is undefined behaviour.
      for (Index i = 0; i < bytes; ++i) data[i] = data[i] != 0 ? 1 : 0;
    }
  }

  Input& file_;
  const NpyHeader& header_;
  Shape shape_;
  NumberType type_;
  Index first_row_;
  std::unique_ptr<char[]> stored_;
};

}  // namespace

void check_elements(Input& file, const NpyHeader& header, const Shape& shape, NumberType type,
                    Index first_row) {
  const ElementReader reader(file, header, shape, type, first_row);
  const auto buffer = piece_buffer(shape, reader.limit(), size_of(type));
  for (Index first = 0; first < shape.size(); first += reader.limit())
    reader(buffer.get(), first, lesser(reader.limit(), shape.size() - first));
}

void read_elements(Input& file, const NpyHeader& header, const RawView& view, const Target& target,
                   Index first_row) {
  const ElementReader reader(file, header, view.shape, target.type, first_row);
  write_in_order(in_file_order(view, header.fortran_order), target.copy, reader.limit(), reader);
}

void read_npy(Input& file, const Target& target) {
  const NpyHeader header = read_npy_header(file);
  require_fit(file, target, header.shape);
  if (file.needs_checking_first() || (target.exists && may_refuse_values(header, target.type))) {
    check_elements(file, header, header.shape, target.type);
    file.finish();
    file.rewind();
    read_npy_header(file);
  }
  read_elements(file, header, create_view(file, target, header.shape), target);
  file.finish();
}

void load_npy(const std::string& path, const Target& target) {
  InputFile file("viewkit::load_npy", path);
  read_npy(file, target);
}

void save_npy(const std::string& path, const Source& source) {
  const NpyHeader header = npy_header_for(source.type, source.view.shape);
  ElementBytes bytes(source, header.type, header.fortran_order);
  OutputFile file("viewkit::save_npy", path);
  file.reserve(file_size_for(header));
  file.write(npy_header_bytes(header));
  for (std::string_view block; !(block = bytes.next()).empty();) file.write(block);
  file.commit();
}

NpyInfo info_of(const NpyHeader& header) {
  const Shape& shape = header.shape;
  return {name_of(header.type), {shape.extents, shape.extents + shape.rank}, header.fortran_order};
}

}  // namespace viewkit::detail::io

viewkit::NpyInfo viewkit::npy_info(const std::string& path) {
  detail::io::InputFile file("viewkit::npy_info", path);
  return detail::io::info_of(detail::io::read_npy_header(file));
}
