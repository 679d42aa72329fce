// Cuts a batch up until the workspace that a piece needs keeps to a limit. Needs no Kokkos.
#pragma once

#include <array>

#include <viewkit/detail/gemm/batch.hpp>
#include <viewkit/detail/gemm/tuning.hpp>

namespace viewkit::detail {

/// Halves the batch, the rows or the columns, whichever saves most of `bytes_of(piece)`. A piece
/// that no cut would shrink is visited as it is.
template <class Batch, class Bytes, class Visit>
void for_each_piece(const Batch& batch, Index limit, const Bytes& bytes_of, const Visit& visit) {
  Index least = bytes_of(batch);
  if (least <= limit) return visit(batch);

  std::optional<std::array<Batch, 2>> best;
  const auto consider = [&](const std::array<Batch, 2>& halves) {
    if (const Index bytes = bytes_of(halves[0]); bytes < least - least / 10) {
      best = halves;
      least = bytes;
    }
  };
  const Index m = batch.first.m(), n = batch.first.n();
  const auto part = [&](Index i, Index j, Index height, Index width) {
    return Batch{batch.first.part(i, j, 0, height, width, batch.first.k()), batch.axes};
  };
  if (batch.count() > 1) consider(batch.halves());
  for (const bool cuts_rows : {m >= n, m < n}) {
    const Index side = cuts_rows ? m : n;
    const Index cut = side > 1024 ? round_up(side / 2, 128) : divide_up(side, 2);  // Whole tiles.
    if (side == 1) continue;
    cuts_rows ? consider({part(0, 0, cut, n), part(cut, 0, m, n)})
              : consider({part(0, 0, m, cut), part(0, cut, m, n)});
  }
  if (!best) return visit(batch);
  for (const Batch& half : *best) for_each_piece(half, limit, bytes_of, visit);
}

/// How many of k terms to take at a time, if copies of all of them have so many bytes.
inline Index terms_to_copy(Index k, Index bytes) {
  if (bytes <= most_copied_bytes) return k;
  const Index most = greater(least_copied_terms, k / divide_up(bytes, most_copied_bytes));
  return round_up(divide_up(k, divide_up(k, most)), 128);
}

/// The pieces whose copies keep to `limit`, of `depth` terms at a time. Later terms add to C.
template <class Batch, class Bytes, class Visit>
void for_each_copied_piece(const Batch& batch, Index depth, Index limit, const Bytes& bytes_of,
                           const Visit& visit) {
  Index p = 0;
  do {
    for_each_piece(Batch{batch.first.terms(p, depth), batch.axes}, limit, bytes_of, visit);
  } while ((p += depth) < batch.first.k());
}

}  // namespace viewkit::detail
