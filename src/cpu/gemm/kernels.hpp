// The contract between the GEMM loops and the code for one instruction set.
#pragma once

#include <cstdint>

#include <viewkit/detail/core/any_number.hpp>
#include <viewkit/detail/gemm/problem.hpp>

namespace viewkit::detail::cpu {

inline constexpr int max_tile_rows = 8;
inline constexpr int max_tile_vectors = 4;
inline constexpr int most_transposing_rows = 4;
inline constexpr Index cache_line = 64;  ///< In bytes. No vector is longer.

template <class T>
VIEWKIT_INLINE bool has_contiguous_rows(const Matrix<T>& matrix) {
  return matrix.column_stride == 1 || matrix.columns == 1;
}

/// A line of problems, once each has been transposed.
VIEWKIT_INLINE Axis transposed(const Axis& line) {
  return {line.extent, {line.step.y, line.step.x, line.step.out}};
}

/// Memory that later work needs. A microkernel asks for a little more of it with each term, so that
/// it arrives during the arithmetic. The addresses need not be valid.
struct Lookahead {
  std::uintptr_t first[3];  ///< In A, B and C.
  Index pace[3];            ///< In bytes; 0 in C if there is nothing to ask for.

  /// Goes on to where a tile of so many terms has stopped.
  VIEWKIT_INLINE void skip(Index terms) {
    for (int s = 0; s < 3; ++s) first[s] += pace[s] * terms;
  }

  /// Asks for so many bytes at once, and moves on.
  VIEWKIT_INLINE void ask_for_c(Index bytes) {
    for (Index byte = 0; byte < bytes; byte += cache_line) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      __builtin_prefetch(reinterpret_cast<const void*>(first[2] + byte), 1);
    }
    first[2] += bytes;
  }
};

/// Contiguous rows of sums, if there are any.
template <class Real>
struct CarriedRows {
  const Real* data = nullptr;
  Index row_stride = 0;

  VIEWKIT_INLINE CarriedRows from(Index i, Index j) const {
    return {data ? data + i * row_stride + j : nullptr, row_stride};
  }
};

/// What a block of a reproducible product takes over from the blocks before it along k.
template <class Real>
struct Carry {
  CarriedRows<Real> chains;  ///< Its sums start from these...
  CarriedRows<Real> totals;  ///< ...and are then added to these.
  Index run_rows = 0;        ///< From one tile of a run to the next.

  VIEWKIT_INLINE Carry from(Index i, Index j) const {
    return {chains.from(i, j), totals.from(i, j), run_rows};
  }
};

template <class Real>
inline constexpr Carry<Real> no_carry{};

/// What the entries of A and B are to a microkernel.
enum class TermKind {
  real,
  complex,  ///< Pairs of reals, whose products are added in the order of order.hpp...
  swapped,  ///< ...or in the order that it has for B times A.
};

struct TermForm {
  TermKind kind = TermKind::real;
  bool conjugates_a = false;
  bool conjugates_b = false;
};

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
/// - With a `carry` it ends as ordered_result does.
/// - Strides and `columns` count reals, and `depth` counts terms.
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
  Lookahead ahead;  ///< For the first tile; it moves along with the run.
  const Carry<Real>* carry;
  TermForm form;
  Index error_offset;  ///< Only for GemmKernels::compensated.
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

  /// `multiply[is_full][V - 1][R - 1]`, for every tile within those limits. Only the full kind can
  /// end in mid-vector, and only it looks ahead.
  Microkernel<Real> multiply[2][max_tile_vectors][max_tile_rows];

  /// Full ones for tiles within half a vector, and within a quarter. They may be null.
  Microkernel<Real> narrow[2][max_tile_rows];

  /// Full ones for TermKind::complex and TermKind::swapped.
  Microkernel<Real> complex[2][max_tile_vectors][max_tile_rows];

  /// These add A B to C by Kahan's summation of short chains. C has whole vectors, and what an
  /// entry lacks lies `error_offset` after it. They take no factors and no run.
  Microkernel<Real> compensated[max_tile_vectors][max_tile_rows];

  /// Computes `count` problems whose entries each follow the same entry of the one before.
  void (*multiply_interleaved)(const GemmProblem<Real>& first, Index count);
  /// See cpu_plan.hpp.
  void (*multiply_interleaved_blocks)(const GemmProblem<Real>& first, Index count, char* workspace);

  /// Computes a line of problems in which the terms of A and of B are contiguous, as dot products.
  /// They are not reproducible.
  void (*real_dots)(const GemmProblem<Real>& first, const Axis& line);
  void (*complex_dots)(const GemmProblem<Unaligned<Complex<Real>>>& first, const Axis& line);

  /// Computes a reproducible problem with at most one group of terms, `most_transposing_rows` rows,
  /// and a B whose terms are contiguous.
  void (*multiply_transposing)(const GemmProblem<Real>& problem);

  /// These compute a reproducible problem with at most one group of terms, and very few entries.
  void (*real_chains)(const GemmProblem<Real>& problem);
  void (*complex_chains)(const GemmProblem<Unaligned<Complex<Real>>>& problem);

  /// C = products + beta C as ordered_result has it, for entries of one real and of two. `c` points
  /// to the first real of each, and `products` has contiguous rows.
  void (*add_to_columns[2])(const Real* products, Index row_stride, Real beta,
                            const Matrix<Real>& c);

  /// Copies a matrix of any strides into contiguous rows, and fills up the last vector of each
  /// with zeros. Reads nothing but the matrix's elements.
  void (*copy)(const Matrix<const Real>& from, Real* to, Index to_row_stride);

  /// The same for a matrix of a narrower type, which is fastest if its rows are contiguous. The
  /// zeros are left out unless it `pads`.
  void (*widen)(const AnyMatrix& from, Real* to, Index to_row_stride, bool pads);

  /// See finish_halves in cpu_conversions.hpp. The first is for Float16.
  void (*finish_halves[2])(Real alpha, const Matrix<const Real>& sums, Real beta, void* c,
                           Index c_row_stride);

  /// The same tiles with fused multiply-adds, if these do not have them.
  const GemmKernels* fusing = nullptr;

  const GemmKernels& in_order_if(bool is_reproducible) const {
    return is_reproducible && fusing ? *fusing : *this;
  }

  Index vectors_in(Index columns) const { return (columns + lanes - 1) >> __builtin_ctzll(lanes); }

  template <class T>
  void multiply_by_dots(const GemmProblem<T>& first, const Axis& line = {}) const {
    if constexpr (is_complex<T>) {
      complex_dots(first.template as<Unaligned<T>>(), line);
    } else {
      real_dots(first, line);
    }
  }

  Microkernel<Real> for_tile(Index height, Index columns, bool looks_ahead,
                             TermKind kind = TermKind::real) const {
    if (kind != TermKind::real)
      return complex[kind == TermKind::swapped][vectors_in(columns) - 1][height - 1];
    if (2 * columns <= lanes && narrow[0][0]) return narrow[4 * columns <= lanes][height - 1];
    return multiply[looks_ahead || (columns & (lanes - 1)) != 0][vectors_in(columns) - 1]
                   [height - 1];
  }
};

}  // namespace viewkit::detail::cpu
