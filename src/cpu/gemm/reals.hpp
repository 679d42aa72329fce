// Sees complex matrices as real ones, so that one set of kernels serves all four types.
#pragma once

#include <complex>
#include <type_traits>

#include <viewkit/detail/core/complex.hpp>

namespace viewkit::detail::cpu {

template <class T>
bool has_contiguous_rows(const Matrix<T>& matrix) {
  return matrix.column_stride == 1 || matrix.columns == 1;
}

/// A real matrix as it is; a complex one, which must have contiguous rows, with real and imaginary
/// parts in alternate columns.
template <class T>
auto as_reals(const Matrix<T>& matrix) {
  using Real = std::remove_pointer_t<decltype(parts_of(*matrix.data))>;
  return Matrix<Real>{parts_of(*matrix.data), matrix.rows, matrix.columns * reals_in<T>,
                      matrix.row_stride * reals_in<T>, reals_in<T> == 1 ? matrix.column_stride : 1};
}

}  // namespace viewkit::detail::cpu
