// Sees complex matrices as real ones, so that one set of kernels serves all four types.
#pragma once

#include <complex>
#include <type_traits>

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::cpu {

template <class T>
using RealIn = decltype(std::real(std::declval<T>()));

/// 1 for a real type, 2 for a complex one.
template <class T>
inline constexpr Index reals_in = std::is_floating_point_v<T> ? 1 : 2;

/// Where the reals of a value begin.
template <class T>
auto* reals_of(T* value) {
  using Real = std::conditional_t<std::is_const_v<T>, const RealIn<T>, RealIn<T>>;
  return reinterpret_cast<Real*>(value);
}

template <class T>
bool has_contiguous_rows(const Matrix<T>& matrix) {
  return matrix.column_stride == 1 || matrix.columns == 1;
}

/// A real matrix as it is; a complex one, which must have contiguous rows, with real and imaginary
/// parts in alternate columns.
template <class T>
auto as_reals(const Matrix<T>& matrix) {
  using Real = std::remove_pointer_t<decltype(reals_of(matrix.data))>;
  return Matrix<Real>{reals_of(matrix.data), matrix.rows, matrix.columns * reals_in<T>,
                      matrix.row_stride * reals_in<T>, reals_in<T> == 1 ? matrix.column_stride : 1};
}

}  // namespace viewkit::detail::cpu
