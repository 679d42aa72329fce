// The elements of a .npy file, streamed between the file and the View.
#include <algorithm>

#include <viewkit/detail/io/io.hpp>

#include "io/npy_header.hpp"
#include "io/number.hpp"
#include "io/readers.hpp"
#include "io/staging.hpp"

namespace viewkit::detail::io {
namespace {

/// Whether the first index runs through memory faster than the last.
bool is_column_major(const Shape& shape) {
  const Shape merged = shape.merged();
  return merged.strides[0] < merged.strides[merged.rank - 1];
}

/// The View whose row-major order is the file's order.
RawView in_file_order(RawView view, const NpyHeader& header) {
  if (header.fortran_order) {
    std::reverse(view.shape.extents, view.shape.extents + view.shape.rank);
    std::reverse(view.shape.strides, view.shape.strides + view.shape.rank);
  }
  return view;
}

void read_elements(InputFile& file, const NpyHeader& header, char* data, Index count) {
  const Index bytes = count * size_of(header.type);
  if (file.read(data, bytes) != bytes) file.fail("the file was cut off while it was being read");
  if (header.swapped) {
    const Index word = size_of(header.type) / (is_complex_type(header.type) ? 2 : 1);
    for (Index i = 0; i < bytes; i += word) std::reverse(data + i, data + i + word);
  }
  if (header.type == NumberType::boolean) {  // Any other byte in a bool is undefined behaviour.
    for (Index i = 0; i < bytes; ++i) data[i] = data[i] != 0 ? 1 : 0;
  }
}

}  // namespace

void save_npy(const std::string& path, const Source& source) {
  // NumPy has no bfloat16, and float32 holds all of its values.
  const NumberType type = source.type == NumberType::bfloat16 ? NumberType::float32 : source.type;
  const NpyHeader header{type, source.view.shape, is_column_major(source.view.shape)};
  const std::string start = npy_header_bytes(header);
  const Index size = size_of(type);
  const Index limit = piece_limit(size);
  const auto converted = piece_buffer(header.shape, type == source.type ? 0 : limit, size);

  OutputFile file("viewkit::save_npy", path);
  file.reserve(static_cast<Index>(start.size()) + header.shape.size() * size);
  file.write(start);
  const auto write = [&](const char* data, Index count) {
    if (type != source.type) {
      convert(source.type, data, type, converted.get(), count);
      data = converted.get();
    }
    file.write({data, static_cast<std::size_t>(count * size)});
  };
  Source ordered = source;
  ordered.view = in_file_order(source.view, header);
  read_in_order(ordered, limit, write);
  file.commit();
}

void read_npy(InputFile& file, const Target& target) {
  const NpyHeader header = read_npy_header(file);
  const RawView view = in_file_order(create_view(file, target, header.shape), header);
  const Index size = size_of(header.type);
  const Index limit = piece_limit(greater(size, view.element_size));
  const auto stored = piece_buffer(header.shape, header.type == target.type ? 0 : limit, size);

  write_in_order(view, target.copy, limit, [&](char* data, Index first, Index count) {
    if (header.type == target.type) return read_elements(file, header, data, count);
    read_elements(file, header, stored.get(), count);
    const Index done = convert(header.type, stored.get(), target.type, data, count);
    if (done < count) {
      file.fail("element ",
                tuple_text(indices_of(first + done, header.shape, header.fortran_order)), " is ",
                number_text(header.type, stored.get() + done * size, 0), " (", name_of(header.type),
                "), which the View's ", name_of(target.type), " cannot hold exactly");
    }
  });
}

void load_npy(const std::string& path, const Target& target) {
  InputFile file("viewkit::load_npy", path);
  read_npy(file, target);
}

}  // namespace viewkit::detail::io

viewkit::NpyInfo viewkit::npy_info(const std::string& path) {
  detail::io::InputFile file("viewkit::npy_info", path);
  const detail::io::NpyHeader header = detail::io::read_npy_header(file);
  const detail::Shape& shape = header.shape;
  return {detail::io::name_of(header.type),
          {shape.extents, shape.extents + shape.rank},
          header.fortran_order};
}
