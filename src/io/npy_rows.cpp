#include <viewkit/detail/io/npy_rows.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <viewkit/detail/core/axes.hpp>

#include "io/npy_header.hpp"
#include "io/number.hpp"
#include "io/readers.hpp"
#include "io/staging.hpp"

namespace viewkit::detail::io {
namespace {

/// The elements of some rows, in the file's order. In Fortran's, each column has a run of them.
class RowsInput : public Input {
 public:
  RowsInput(const NpyRows& rows, const Shape& own, const ReadAt& read_at)
      : Input(rows.function, rows.path), read_at_(read_at) {
    const NpyHeader& header = rows.header;
    const Index row =
        size_of(header.type) * (header.fortran_order ? 1 : own.size() / own.extents[0]);
    start_ = header.length + rows.first_row * row;
    run_ = own.extents[0] * row;
    pitch_ = header.shape.extents[0] * row;
  }

  Index read(char* data, Index bytes) override {
    for_each_stretch(position_, position_ + bytes, run_, bytes,
                     [&](Index run, Index first, Index count) {
                       read_at_(start_ + run * pitch_ + first, data, count);
                       data += count;
                     });
    position_ += bytes;
    return bytes;
  }
  void rewind() override { position_ = 0; }

 private:
  const ReadAt& read_at_;
  Index start_;
  Index run_;
  Index pitch_;
  Index position_ = 0;
};

}  // namespace

NpyFile open_npy(const char* function, const std::string& path) {
  InputFile file(function, path);
  return {read_npy_header(file), std::filesystem::absolute(path)};
}

NpyFile begin_npy(const char* function, const std::string& path, NumberType type,
                  const Shape& shape) {
  const auto file = std::make_shared<OutputFile>(function, path);
  if (file->temporary_path().empty())
    file->fail("is not a regular file, which several processes need");
  const NpyHeader header = npy_header_for(type, packed(shape));
  file->reserve(file_size_for(header));
  file->write(npy_header_bytes(header));
  return {header, std::filesystem::absolute(file->temporary_path()), [file] { file->commit(); }};
}

DescriptorPath::DescriptorPath(const char* function, const std::string& path, bool to_write)
    : descriptor_(::open(path.c_str(), (to_write ? O_WRONLY : O_RDONLY) | O_CLOEXEC)) {
  if (descriptor_ >= 0) return;
  fail(function, path, ": cannot open the file: ", std::generic_category().message(errno),
       "; every rank must see the same folder");
}

DescriptorPath::~DescriptorPath() { ::close(descriptor_); }

void NpyRows::write(const Source& source, const WriteAt& write_at) const {
  const Shape& own = source.view.shape;
  Index offset = header.length + first_row * (own.size() / own.extents[0]) * size_of(header.type);
  ElementBytes bytes(source, header.type);
  for (std::string_view block; !(block = bytes.next()).empty(); offset += block.size())
    write_at(offset, block);
}

void NpyRows::read(const Target& target, const ReadAt& read_at, Pass pass) const {
  if (pass == Pass::check && !may_refuse_values(header, target.type)) return;
  RowsInput input(*this, target.required, read_at);
  read_elements(input, header, target.allocate(target.required), target, pass, first_row);
}

}  // namespace viewkit::detail::io
