// The kernel that packs a matrix into contiguous rows.
#pragma once

#include <viewkit/detail/copy/cpu_conversions.hpp>

#include "cpu/arch/prefetch.hpp"
#include "cpu/gemm/kernels.hpp"
#include "cpu/gemm/transpose.hpp"

namespace viewkit::detail::cpu {

/// Calls visit(i, vector) for each row of at most lanes x lanes elements whose columns are
/// contiguous, transposing them in registers. Lanes past the last column are zeros.
template <class Simd, class Real, class Visit>
VIEWKIT_INLINE void for_each_row_of_square(const Matrix<const Real>& from, const Visit& visit) {
  constexpr int lanes = Simd::lanes;
  typename Simd::Pack square[lanes];
  VIEWKIT_IN_REGISTERS
  for (int j = 0; j < lanes; ++j) {
    square[j] = j < from.columns ? Simd::load(&from(0, j), static_cast<int>(from.rows))
                                 : Simd::broadcast(0);
  }
  transpose<Simd>(square);
  VIEWKIT_IN_REGISTERS
  for (int i = 0; i < lanes; ++i) {
    if (i < from.rows) visit(i, square[i]);
  }
}

/// Transposes `count` runs into one that interleaves them, or with `splits` the other way. The
/// compiler does that with a few permutations for each vector, where a square would be mostly
/// empty.
template <class Simd, bool splits, int count = most_interleaved, class Real>
void transpose_runs(Index runs, Index length, Index apart, const Real* __restrict__ from,
                    Real* __restrict__ to) {
  if constexpr (count > 2) {
    if (runs < count) return transpose_runs<Simd, splits, count - 1>(runs, length, apart, from, to);
  }
  constexpr int lanes = Simd::lanes;
  for (Index first = 0; first < length; first += lanes) {
    const Index at = lesser(first, length - lanes);  // The last vector overlaps the one before.
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 1
    for (Index i = at; i < at + lanes; ++i) {
      for (int run = 0; run < count; ++run) {
        const Index interleaved = i * count + run, separate = run * apart + i;
        to[splits ? separate : interleaved] = from[splits ? interleaved : separate];
      }
    }
  }
}

template <class Simd, class Real = typename Simd::Real>
void copy_matrix(const Matrix<const Real>& source, Real* to, Index to_row_stride) {
  constexpr Index lanes = Simd::lanes;
  const Matrix<const Real> from = source;  // A vector store could alias the caller's.
  const auto is_few = [&](Index count) { return count > 1 && count <= most_interleaved; };
  if (from.row_stride == 1 && is_few(from.columns) && to_row_stride == from.columns &&
      from.rows >= lanes)
    return transpose_runs<Simd, false>(from.columns, from.rows, from.column_stride, from.data, to);
  if (from.row_stride == 1 && is_few(from.rows) && from.column_stride == from.rows &&
      from.columns >= lanes) {
    for (Index i = 0; i < from.rows; ++i)
      Simd::store(to + i * to_row_stride + (from.columns - 1) / lanes * lanes, Simd::broadcast(0));
    return transpose_runs<Simd, true>(from.rows, from.columns, to_row_stride, from.data, to);
  }
  if (from.column_stride == 1 || from.columns == 1) {
    const Index last = (from.columns - 1) / lanes * lanes;
    for (Index i = 0; i < from.rows; ++i, to += to_row_stride) {
      const Real* const row = &from(i, 0);
      for (Index j = 0; j < last; j += lanes) Simd::store(to + j, Simd::load(row + j));
      Simd::store(to + last, Simd::load(row + last, static_cast<int>(from.columns - last)));
    }
  } else if (from.row_stride == 1) {
    const Index square_bytes = lanes * from.column_stride * Index{sizeof(Real)};
    for (Index j = 0; j < from.columns; j += lanes) {
      // Short columns that follow each other are one stream.
      for (Index byte = 0; square_bytes <= prefetch_bytes && byte < square_bytes;
           byte += cache_line)
        prefetch(&from(0, j), 2 * prefetch_bytes + byte);
      for (Index top = 0; top < from.rows; top += lanes) {
        // The last square overlaps the one above, because not every CPU loads part of a vector
        // fast.
        const Index i = lesser(top, greater<Index>(from.rows - lanes, 0));
        const auto square =
            from.block(i, j, lesser(lanes, from.rows - i), lesser(lanes, from.columns - j));
        Real* const corner = to + i * to_row_stride + j;
        for_each_row_of_square<Simd>(square, [&](int row, auto vector) VIEWKIT_INLINED {
          Simd::store(corner + row * to_row_stride, vector);
        });
      }
    }
  } else {
    for (Index i = 0; i < from.rows; ++i, to += to_row_stride) {
      Simd::store(to + (from.columns - 1) / lanes * lanes, Simd::broadcast(0));
      for (Index j = 0; j < from.columns; ++j) to[j] = from(i, j);
    }
  }
}

}  // namespace viewkit::detail::cpu
