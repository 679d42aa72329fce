// Copies blocks of A and B into the real, cache-friendly form that the microkernels read fastest.
#pragma once

#include <algorithm>

#include <viewkit/detail/copy/cpu_conversions.hpp>
#include <viewkit/detail/gemm/problem.hpp>

#include "cpu/gemm/kernels.hpp"

namespace viewkit::detail::cpu {

/// A block of B as panels of one tile's width: row p of panel q begins at
/// `data + q * panel_stride + p * row_stride`.
template <class Real>
struct Panels {
  const Real* data;
  Index row_stride;
  Index panel_stride;
  TermForm form = {};  ///< Real, if a complex B has been expanded.
};

/// Rows of packed A lie an odd number of cache lines apart, which spreads them over all cache sets.
template <class Real>
constexpr Index packed_row_stride(Index reals) {
  constexpr Index line = cache_line / sizeof(Real);
  return (divide_up(reals, line) | 1) * line;
}

template <class Real>
void copy_rows(const GemmKernels<Real>& kernels, const Matrix<const Real>& from, Real* to,
               Index stride) {
  kernels.copy(from, to, stride);
}

template <class Real>
void copy_rows(const GemmKernels<Real>&, const AnyMatrix& from, Real* to, Index stride) {
  widen(from, to, stride);
}

/// Packs a block of A into contiguous rows.
template <class T, class Real, class Packed = std::conditional_t<is_complex<T>, T, Real>>
Matrix<const Packed> pack_a(const GemmKernels<Real>& kernels, const Matrix<const T>& a, Real* to) {
  const Index depth = a.columns * reals_in<T>;
  const Index stride = packed_row_stride<Real>(depth);
  constexpr Index strip_rows = 128;  // Few enough to stay in cache while they fill up.
  for (Index first = 0; first < a.rows; first += strip_rows) {
    const auto strip = a.block(first, 0, lesser(strip_rows, a.rows - first), a.columns);
    Real* const rows = to + first * stride;
    if constexpr (reals_in<T> == 1) {
      copy_rows(kernels, strip, rows, stride);
    } else {
      for (Index p = 0; p < strip.columns; ++p) {
        for (Index i = 0; i < strip.rows; ++i) {
          std::copy_n(parts_of(strip(i, p)), 2, rows + i * stride + 2 * p);
        }
      }
    }
  }
  return {reinterpret_cast<const Packed*>(to), a.rows, a.columns, stride / reals_in<T>, 1};
}

/// B as it lies, in panels of so many columns. Each panel must have contiguous rows.
template <class T>
VIEWKIT_INLINE Panels<RealOf<T>> unpacked_b(const GemmProblem<T>& problem, const Matrix<const T>& b,
                                            Index columns, bool is_swapped) {
  const TermKind kind = !is_complex<T> ? TermKind::real
                        : is_swapped   ? TermKind::swapped
                                       : TermKind::complex;
  return {parts_of(*b.data),
          b.row_stride * reals_in<T>,
          columns * b.column_stride * reals_in<T>,
          {kind, problem.conjugate_a, problem.conjugate_b}};
}

/// Writes each x + iy of B as the real block [x y; -y x]. A row (u v) of A times that is
/// (ux - vy, uy + vx), so real arithmetic gives the complex product, in as many operations (the
/// "1m" method). Both conjugations are applied on the way.
template <class T, class Real>
void expand_complex(const GemmProblem<T>& problem, const Matrix<const T>& b, Real* to, Index stride,
                    Index lanes) {
  using Pair [[gnu::vector_size(2 * sizeof(Real))]] = Real;
  const Real sign_a = problem.conjugate_a ? -1 : 1;
  const Real sign_b = problem.conjugate_b ? -1 : 1;
  const Pair upper_signs{1, sign_b}, lower_signs{-sign_a * sign_b, sign_a};
  const Matrix<const T> from = b;  // A local copy, so that stores cannot alias it.

  const Index padded = round_up(2 * from.columns, lanes);
  for (Index p = 0; p < from.rows; ++p) {
    Real* const upper = to + 2 * p * stride;
    Real* const lower = upper + stride;
    const auto store = [&](Index j, Pair entry) {
      const Pair pairs[] = {entry * upper_signs, Pair{entry[1], entry[0]} * lower_signs};
      std::memcpy(upper + 2 * j, pairs, sizeof(Pair));
      std::memcpy(lower + 2 * j, pairs + 1, sizeof(Pair));
    };
    for (Index j = 0; j < from.columns; ++j) store(j, read_as<Pair>(&from(p, j)));
    for (Index j = from.columns; 2 * j < padded; ++j) store(j, Pair{});
  }
}

/// Packs a block of the problem's B into contiguous panels of `width` reals.
template <class Problem, class T, class Real>
Panels<Real> pack_b(const GemmKernels<Real>& kernels, const Problem& problem,
                    const Matrix<const T>& b, Index width, Real* to) {
  const Index panel_stride = b.rows * reals_in<T> * width;
  const Index panel_columns = width / reals_in<T>;
  // Hardware prefetchers follow a few long runs of memory, so rows are read a few at a time.
  const Index strip_rows = b.column_stride < b.row_stride && b.columns > panel_columns ? 8 : b.rows;
  for (Index p = 0; p < b.rows; p += strip_rows) {
    Real* panel = to + p * reals_in<T> * width;
    for (Index j = 0; j < b.columns; j += panel_columns, panel += panel_stride) {
      const auto piece =
          b.block(p, j, lesser(strip_rows, b.rows - p), lesser(panel_columns, b.columns - j));
      if constexpr (reals_in<T> == 1) {
        copy_rows(kernels, piece, panel, width);
      } else {
        expand_complex(problem, piece, panel, width, kernels.lanes);
      }
    }
  }
  return {to, width, panel_stride};
}

/// The same for TermKind::swapped, which reads only the upper rows of an unconjugated expansion.
template <class T, class Real>
Panels<Real> pack_swapped_b(const GemmKernels<Real>& kernels, const GemmProblem<T>& problem,
                            const Matrix<const T>& b, Index width, Real* to) {
  return {to,
          2 * width,
          pack_b(kernels, GemmProblem<T>{}, b, width, to).panel_stride,
          {TermKind::swapped, problem.conjugate_a, problem.conjugate_b}};
}

}  // namespace viewkit::detail::cpu
