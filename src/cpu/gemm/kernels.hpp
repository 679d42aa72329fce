// The contract between the GEMM loops and the code for one instruction set.
#pragma once

#include <viewkit/detail/core/strided.hpp>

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
/// - It may read all V vectors of each row of B, and drops what lies past `columns`.
/// - It touches C only within `columns`, and does not read C where `beta` is 0.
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

  /// `multiply[V - 1][R - 1]`, for every tile within those limits.
  Microkernel<Real> multiply[max_tile_vectors][max_tile_rows];

  /// Copies a matrix of any strides into contiguous rows, and fills up the last vector of each
  /// with zeros. Reads nothing but the matrix's elements.
  void (*copy)(const Matrix<const Real>& from, Real* to, Index to_row_stride);
};

}  // namespace viewkit::detail::cpu
