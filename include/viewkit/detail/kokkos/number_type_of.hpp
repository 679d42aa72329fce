// Which NumberType a C++ type is.
#pragma once

#include <complex>
#include <type_traits>

#include <viewkit/detail/core/number_type.hpp>
#include <viewkit/detail/kokkos/compat.hpp>

namespace viewkit::detail {

/// `none` for anything else. Where a backend has no 16-bit floats, Kokkos's names mean `float`.
template <class T>
constexpr NumberType number_type_of() {
  using Type = NumberType;
  constexpr bool is_signed = std::is_signed_v<T>;
  if (std::is_same_v<T, bool>) return Type::boolean;
  if (std::is_integral_v<T>) {
    if (sizeof(T) == 1) return is_signed ? Type::int8 : Type::uint8;
    if (sizeof(T) == 2) return is_signed ? Type::int16 : Type::uint16;
    if (sizeof(T) == 4) return is_signed ? Type::int32 : Type::uint32;
    if (sizeof(T) == 8) return is_signed ? Type::int64 : Type::uint64;
  }
  if (std::is_same_v<T, float>) return Type::float32;
  if (std::is_same_v<T, double>) return Type::float64;
  if (std::is_same_v<T, long double>) return Type::long_double;
  if (std::is_same_v<T, Kokkos::complex<float>>) return Type::complex64;
  if (std::is_same_v<T, Kokkos::complex<double>>) return Type::complex128;
  if (std::is_same_v<T, std::complex<float>>) return Type::complex64;
  if (std::is_same_v<T, std::complex<double>>) return Type::complex128;
  if (std::is_same_v<T, Kokkos::Experimental::half_t>) return Type::float16;
#ifdef KOKKOS_BHALF_T_IS_FLOAT  // Defined, as true or false, wherever the type exists.
  if (std::is_same_v<T, Kokkos::Experimental::bhalf_t>) return Type::bfloat16;
#endif
#ifdef __CUDA_FP16_TYPES_EXIST__
  if (std::is_same_v<T, __half>) return Type::float16;
#endif
#ifdef __CUDA_BF16_TYPES_EXIST__
  if (std::is_same_v<T, __nv_bfloat16>) return Type::bfloat16;
#endif
  return Type::none;
}

}  // namespace viewkit::detail
