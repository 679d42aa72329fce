// What kernels need to know about real and complex element types.
#pragma once

#include <Kokkos_Core.hpp>

namespace viewkit::detail {

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<Kokkos::complex<T>> = true;

template <class T>
struct RealPart {
  using type = T;
};
template <class T>
struct RealPart<Kokkos::complex<T>> {
  using type = T;
};

/// `float` for `Kokkos::complex<float>`; any other type for itself.
template <class T>
using RealOf = typename RealPart<T>::type;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T conjugate(const T& value) {
  return value;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<T> conjugate(const Kokkos::complex<T>& value) {
  return {value.real(), -value.imag()};
}

}  // namespace viewkit::detail
