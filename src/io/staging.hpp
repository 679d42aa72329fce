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

/// Calls `consume(data, count)` for consecutive runs of at most `limit` elements.
template <class Consume>
void read_in_order(const Source& source, Index limit, const Consume& consume) {
  const RawView& view = source.view;
  const bool in_place = is_host_run(view);
  std::shared_ptr<char[]> buffer = source.staging;
  if (!buffer && !in_place) buffer = piece_buffer(view.shape, limit, view.element_size);
  for_each_piece(view.shape, limit, [&](const Piece& piece) {
    const RawView part = view.part(piece);
    if (!in_place) source.copy(part.packed_at(buffer.get()), part);
    consume(in_place ? part.data : buffer.get(), piece.box.size());
  });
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
