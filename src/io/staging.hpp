// Host access to a View's elements in row-major order, in bounded memory.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <viewkit/detail/io/io.hpp>

#include "io/file.hpp"

namespace viewkit::detail::io {

/// How many elements of this size are staged at a time.
inline Index piece_limit(Index element_size) { return piece_bytes / element_size; }

/// Uninitialised room for a piece of `shape`.
inline std::unique_ptr<char[]> piece_buffer(const Shape& shape, Index limit, Index element_size) {
  return std::unique_ptr<char[]>(new char[lesser(shape.size(), limit) * element_size]);
}

inline bool is_host_run(const RawView& view) {
  return view.memory == Memory::host && is_packed(view.shape);
}

/// The View whose row-major order is a file's order.
RawView in_file_order(RawView view, bool fortran_order);

/// A View's elements as the bytes of `type`, which holds them all. They come a piece at a time, at
/// the pace of whoever stores them.
class ElementBytes {
 public:
  ElementBytes(Source source, NumberType type, bool fortran_order = false);

  /// Valid until the next call, and empty at the end.
  std::string_view next();

 private:
  Source source_;
  NumberType type_;
  std::vector<Piece> pieces_;
  std::size_t given_ = 0;
  std::unique_ptr<char[]> converted_;
};

/// Throws unless the target can have these extents.
void require_fit(const File& file, const Target& target, const Shape& shape);

/// The target's View. Throws too if there is no memory for a new one.
RawView create_view(const File& file, const Target& target, const Shape& shape);

}  // namespace viewkit::detail::io
