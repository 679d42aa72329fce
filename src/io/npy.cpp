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

/// The next elements in the file's own type, but as this machine holds them.
void read_stored(Input& file, const NpyHeader& header, char* data, Index count) {
  const Index bytes = count * size_of(header.type);
  if (file.read(data, bytes) != bytes) file.fail("the file was cut off while it was being read");
  if (header.swapped) {
    const Index word = size_of(header.type) / (is_complex_type(header.type) ? 2 : 1);
    for (Index i = 0; i < bytes; i += word) std::reverse(data + i, data + i + word);
  }
  for (Index i = 0; header.type == NumberType::long_double && i < bytes; i += 16) {
    if (sizeof(long double) == 16 && is_foreign_long_double(data + i))
      file.fail("holds the longdouble of another kind of machine; save it as float64 there");
  }
  if (header.type == NumberType::boolean) {  // Any other byte in a bool is undefined behaviour.
    for (Index i = 0; i < bytes; ++i) data[i] = data[i] != 0 ? 1 : 0;
  }
}

}  // namespace

void read_elements(Input& file, const NpyHeader& header, const RawView& view, const Target& target,
                   Pass pass, Index first_row) {
  const RawView ordered = in_file_order(view, header.fortran_order);
  const Index stored_size = size_of(header.type);
  const Index limit = piece_limit(greater(stored_size, view.element_size));
  const bool converts = header.type != target.type;
  const bool in_place = pass == Pass::load && is_host_run(ordered);
  const auto stored = piece_buffer(view.shape, converts ? limit : 0, stored_size);
  const auto staged = piece_buffer(view.shape, in_place ? 0 : limit, view.element_size);

  for_each_piece(ordered.shape, limit, [&](const Piece& piece) {
    const Index count = piece.box.size();
    char* const data = in_place ? ordered.part(piece).data : staged.get();
    read_stored(file, header, converts ? stored.get() : data, count);
    if (converts) {
      const DefaultEnvironment environment;  // The conversion is by way of long double.
      const Index done = convert_exactly(header.type, stored.get(), target.type, data, count);
      if (done < count) {
        auto indices = indices_of(piece.first + done, view.shape, header.fortran_order);
        if (!indices.empty()) indices[0] += first_row;
        file.fail<Inexact>("element ", tuple_text(indices), " is ",
                           number_text(header.type, stored.get() + done * stored_size, 0), " (",
                           name_of(header.type), "), which ", name_of(target.type),
                           " cannot hold exactly");
      }
    }
    if (pass == Pass::check || in_place) return;
    const RawView part = ordered.part(piece);
    target.copy(part, part.packed_at(data));
  });
}

void read_npy(Input& file, const Target& target) {
  const NpyHeader header = read_npy_header(file);
  require_fit(file, target, header.shape);
  if (file.needs_checking_first() || (target.exists && may_refuse_values(header, target.type))) {
    const RawView unallocated{nullptr, header.shape, size_of(target.type), Memory::host};
    read_elements(file, header, unallocated, target, Pass::check);
    file.finish();
    file.rewind();
    read_npy_header(file);
  }
  read_elements(file, header, create_view(file, target, header.shape), target, Pass::load);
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
