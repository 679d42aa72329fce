// The element types that files can hold, as run-time values. Needs no Kokkos.
#pragma once

#include <string>

#include <viewkit/detail/core/number.hpp>

namespace viewkit::detail {

enum class NumberType {
  none,
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  long_double,
  complex64,
  complex128,
};

/// `none` for anything else.
template <class T>
constexpr NumberType number_type_of() {
  using Type = NumberType;
  constexpr bool is_signed = is_signed_integer<T>;
  if (std::is_same_v<T, bool>) return Type::boolean;
  if (is_integer<T>) {
    if (sizeof(T) == 1) return is_signed ? Type::int8 : Type::uint8;
    if (sizeof(T) == 2) return is_signed ? Type::int16 : Type::uint16;
    if (sizeof(T) == 4) return is_signed ? Type::int32 : Type::uint32;
    if (sizeof(T) == 8) return is_signed ? Type::int64 : Type::uint64;
  }
  if (float_digits<T> == 8) return Type::bfloat16;
  if (float_digits<T> == 11) return Type::float16;
  if (is_long_double<T>) return Type::long_double;
  if (std::is_same_v<RealOf<T>, float>) return is_complex<T> ? Type::complex64 : Type::float32;
  if (std::is_same_v<RealOf<T>, double>) return is_complex<T> ? Type::complex128 : Type::float64;
  return Type::none;
}

/// The number at `address` with `precision` significant digits or, for 0, the fewest that read
/// back exactly. The same under any locale.
std::string number_text(NumberType type, const void* address, int precision);

std::string number_text(__int128_t value);
std::string number_text(__uint128_t value);

/// The type as it is spelled in C++, from `typeid(T).name()`.
std::string demangled(const char* name);

}  // namespace viewkit::detail
