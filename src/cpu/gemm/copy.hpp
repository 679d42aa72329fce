// The kernel that packs a matrix into contiguous rows.
#pragma once

#include "cpu/gemm/kernels.hpp"
#include "cpu/gemm/simd.hpp"

namespace viewkit::detail::cpu {

template <class Simd>
VIEWKIT_INLINE void transpose(typename Simd::Pack (&square)[Simd::lanes]) {
  constexpr int lanes = Simd::lanes;
  // Each round trades one bit of the lane's number for one of the register's.
  VIEWKIT_IN_REGISTERS
  for (int round = 1; round <= __builtin_ctz(lanes); ++round) {
    const int distance = lanes >> round;
    VIEWKIT_IN_REGISTERS
    for (int j = 0; j < lanes; ++j) {
      if ((j & distance) == 0) Simd::zip(square[j], square[j | distance]);
    }
  }
}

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

template <class Simd, class Real = typename Simd::Real>
void copy_matrix(const Matrix<const Real>& source, Real* to, Index to_row_stride) {
  constexpr Index lanes = Simd::lanes;
  const Matrix<const Real> from = source;  // A vector store could alias the caller's.
  if (from.column_stride == 1 || from.columns == 1) {
    const Index last = (from.columns - 1) / lanes * lanes;
    for (Index i = 0; i < from.rows; ++i, to += to_row_stride) {
      const Real* const row = &from(i, 0);
      for (Index j = 0; j < last; j += lanes) Simd::store(to + j, Simd::load(row + j));
      Simd::store(to + last, Simd::load(row + last, static_cast<int>(from.columns - last)));
    }
  } else if (from.row_stride == 1) {
    for (Index j = 0; j < from.columns; j += lanes) {
      for (Index i = 0; i < from.rows; i += lanes) {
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
