// The contract between the GEMM loops and the code for one instruction set.
#pragma once

#include <viewkit/detail/gemm/batch.hpp>

namespace viewkit::detail::cpu {

inline constexpr int max_tile_rows = 8;
inline constexpr int max_tile_vectors = 4;
inline constexpr Index cache_line = 64;  ///< In bytes. No vector is longer.

/// The arguments of a microkernel for R rows and V vectors, which computes
///
///     C = alpha A B + beta C,    A: R x depth,    B: depth x columns,    C: R x columns.
///
/// - `depth` is at least 1, and `columns` ends in the last of the V vectors.
/// - A has any strides. Rows of B and C are contiguous. Nothing needs to be aligned.
/// - It touches B and C only within `columns`, and does not read C where `beta` is 0.
/// - It does so for each of a run of tiles, at least one.
/// - It sums each entry in the order of k, with the same arithmetic for every R and V. So the
///   result does not depend on where tiles, or the threads' parts of C, begin.
template <class Real>
struct TileProduct {
  Index depth;
  Index columns;
  Real alpha;
  Real beta;
  const Real* a;
  Index a_row_stride;
  Index a_column_stride;
  const Real* b;
  Index b_row_stride;
  Real* c;
  Index c_row_stride;
  Axis run;
};

template <class Real>
using Microkernel = void (*)(const TileProduct<Real>&);

/// All that one instruction set provides for one real type.
template <class Real>
struct GemmKernels {
  Index lanes;    ///< Elements in a vector.
  Index vectors;  ///< The width of the widest tile.

  /// `rows[V - 1]` is the height of the tallest tile of V vectors. It does not rise with V.
  Index rows[max_tile_vectors];

  /// `multiply[is_ragged][V - 1][R - 1]`, for every tile within those limits. A tile is ragged if
  /// it ends in mid-vector.
  Microkernel<Real> multiply[2][max_tile_vectors][max_tile_rows];

  /// Computes `count` problems whose entries each follow the same entry of the one before.
  void (*multiply_interleaved)(const GemmProblem<Real>& first, Index count);

  /// Copies a matrix of any strides into contiguous rows, and fills up the last vector of each
  /// with zeros. Reads nothing but the matrix's elements.
  void (*copy)(const Matrix<const Real>& from, Real* to, Index to_row_stride);

  Index vectors_in(Index columns) const { return (columns + lanes - 1) >> __builtin_ctzll(lanes); }

  Microkernel<Real> for_tile(Index height, Index columns) const {
    return multiply[(columns & (lanes - 1)) != 0][vectors_in(columns) - 1][height - 1];
  }

  /// The vectors in each of the fewest equal tiles across so many columns.
  Index tile_vectors(Index columns) const {
    const Index all = vectors_in(columns);
    return all <= vectors ? all : divide_up(all, divide_up(all, vectors));
  }
};

}  // namespace viewkit::detail::cpu
