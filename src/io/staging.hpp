// Host access to a View's elements in row-major order, in bounded memory.
#pragma once

#include <memory>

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

/// With room for pieces of at most `limit` elements, unless they can be read where they are.
inline Source with_staging(Source source, Index limit) {
  if (!source.staging && !is_host_run(source.view))
    source.staging = piece_buffer(source.view.shape, limit, source.view.element_size);
  return source;
}

/// A piece of such a source as one run in host memory, which is valid until the next is read.
inline char* read_piece(const Source& source, const Piece& piece) {
  const RawView part = source.view.part(piece);
  if (is_host_run(source.view)) return part.data;
  source.copy(part.packed_at(source.staging.get()), part);
  return source.staging.get();
}

/// Calls `consume(data, count)` for consecutive runs of at most `limit` elements.
template <class Consume>
void read_in_order(const Source& given, Index limit, const Consume& consume) {
  const Source source = with_staging(given, limit);
  for_each_piece(source.view.shape, limit,
                 [&](const Piece& piece) { consume(read_piece(source, piece), piece.box.size()); });
}

/// Calls `produce(data, first, count)` to fill consecutive runs of at most `limit` elements.
template <class Produce>
void write_in_order(const RawView& view, const Copier& copy, Index limit, const Produce& produce) {
  const bool in_place = is_host_run(view);
  const auto buffer = piece_buffer(view.shape, in_place ? 0 : limit, view.element_size);
  for_each_piece(view.shape, limit, [&](const Piece& piece) {
    const RawView part = view.part(piece);
    produce(in_place ? part.data : buffer.get(), piece.first, piece.box.size());
    if (!in_place) copy(part, part.packed_at(buffer.get()));
  });
}

/// Throws unless the target can have these extents.
void require_fit(const File& file, const Target& target, const Shape& shape);

/// The target's View. Throws too if there is no memory for a new one.
RawView create_view(const File& file, const Target& target, const Shape& shape);

}  // namespace viewkit::detail::io
