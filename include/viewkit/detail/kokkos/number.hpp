// Numbers as bits. Integer arithmetic on them is out of reach of -ffast-math, FMA contraction,
// flush-to-zero modes and the maths library.
#pragma once

#include <cstdint>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <viewkit/detail/core/bits.hpp>
#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail {

// The standard traits know the 128-bit integers only with compiler extensions switched on.
template <class T>
inline constexpr bool is_integer =
    std::is_integral_v<T> || std::is_same_v<T, Int128> || std::is_same_v<T, Uint128>;
template <class T>
inline constexpr bool is_signed_integer =
    (std::is_integral_v<T> && std::is_signed_v<T>) || std::is_same_v<T, Int128>;

template <class T>
inline constexpr int bit_count = std::is_same_v<T, bool> ? 1 : 8 * static_cast<int>(sizeof(T));

/// The unsigned integer of the same size.
template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
    std::conditional_t<sizeof(T) == 4, std::uint32_t,
                       std::conditional_t<sizeof(T) == 8, std::uint64_t, Uint128>>>;

/// The bits in the significand of an IEEE type, the hidden one included; 0 for any other type.
/// Where a backend has no 16-bit type, Kokkos gives its name to float.
template <class T>
inline constexpr int float_digits = std::is_same_v<T, float>                          ? 24
                                    : std::is_same_v<T, double>                       ? 53
                                    : std::is_same_v<T, Kokkos::Experimental::half_t> ? 11
#ifdef KOKKOS_BHALF_T_IS_FLOAT
                                    : std::is_same_v<T, Kokkos::Experimental::bhalf_t> ? 8
#endif
                                                                                       : 0;

template <class T>
inline constexpr bool is_float = float_digits<T> != 0;
template <class T>
inline constexpr bool is_number = is_integer<T> || is_float<T>;

template <class T>
struct FloatFormat {
  using Bits = BitsOf<T>;
  static constexpr int digits = float_digits<T>;
  /// Every finite value is below 2^max_exponent, and a multiple of 2^min_exponent.
  static constexpr int max_exponent = 1 << (bit_count<T> - digits - 1);
  static constexpr int min_exponent = 3 - max_exponent - digits;
  static constexpr Bits sign = Bits{1} << (bit_count<T> - 1);
  static constexpr Bits infinity = sign - (Bits{1} << (digits - 1));
};

/// The bits without the sign. They rise with the magnitude; NaN comes after infinity.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION BitsOf<T> magnitude_bits(const T& value) {
  return bit_cast<BitsOf<T>>(value) & (FloatFormat<T>::sign - 1);
}

/// static_cast, by way of float where a 16-bit type offers no other.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To convert(const From& from) {
  constexpr bool narrow =
      (is_float<To> && sizeof(To) == 2) || (is_float<From> && sizeof(From) == 2);
  using Between = std::conditional_t<narrow && !std::is_same_v<To, From>, float, From>;
  return static_cast<To>(static_cast<Between>(from));
}

/// Any integer or double without loss: ±magnitude × 2^exponent. Infinity and NaN come out larger
/// than any finite double.
struct ExactNumber {
  Uint128 magnitude = 0;
  int exponent = 0;
  bool negative = false;

  template <class T>
  KOKKOS_INLINE_FUNCTION static ExactNumber of(const T& value) {
    if constexpr (is_signed_integer<T>) {
      const auto bits = static_cast<Uint128>(static_cast<Int128>(value));
      return {value < 0 ? -bits : bits, 0, value < 0};
    } else if constexpr (is_integer<T>) {
      return {value, 0, false};
    } else if constexpr (is_float<T>) {
      using Format = FloatFormat<T>;
      const std::uint64_t bits = magnitude_bits(value);
      const int binade = greater(static_cast<int>(bits >> (Format::digits - 1)) - 1, 0);
      return {bits - (static_cast<std::uint64_t>(binade) << (Format::digits - 1)),
              bits < Format::infinity ? binade + Format::min_exponent : 2048,
              bits != 0 && bits != bit_cast<BitsOf<T>>(value)};
    } else {
      return of(static_cast<double>(value));
    }
  }

  /// The least n with magnitude <= 2^n; for zero, less than for any other number.
  KOKKOS_INLINE_FUNCTION int ceiling_log2() const {
    return magnitude == 0 ? -2048 : bit_width(magnitude - 1) + exponent;
  }

  /// The least integer not below this number / 2^unit, modulo 2^128.
  KOKKOS_INLINE_FUNCTION Uint128 ceiling(int unit) const {
    const int shift = exponent - unit;
    Uint128 count = 0;
    if (shift >= 0) {
      count = shift < 128 ? magnitude << shift : 0;
    } else if (magnitude != 0) {
      const Uint128 up = negative ? 0 : 1;
      count = (shift > -128 ? (magnitude - up) >> -shift : 0) + up;
    }
    return negative ? -count : count;
  }
};

/// value × 2^exponent by integer arithmetic, for a factor that a processor might flush to zero.
template <class T>
KOKKOS_INLINE_FUNCTION T scaled_far_down(T value, int exponent) {
  using Bits = BitsOf<T>;
  constexpr int fraction_bits = float_digits<T> - 1;
  const Bits sign = bit_cast<Bits>(value) & FloatFormat<T>::sign;
  const Bits fraction = magnitude_bits(value) & ((Bits{1} << fraction_bits) - 1);
  const int field = static_cast<int>(magnitude_bits(value) >> fraction_bits) + exponent;
  if (field < -fraction_bits) return bit_cast<T>(sign);
  return bit_cast<T>(sign | (field > 0 ? static_cast<Bits>(field) << fraction_bits | fraction
                                       : (Bits{1} << fraction_bits | fraction) >> (1 - field)));
}

/// numbers = counts × 2^exponent, which must be finite. Converting a count is the only step that
/// rounds, except that a subnormal result is cut towards zero. 16-bit types go by way of float.
template <class T, class Integer, int N>
KOKKOS_FORCEINLINE_FUNCTION void scale(const Integer (&counts)[N], int exponent, T (&numbers)[N]) {
  using Real = std::conditional_t<sizeof(T) == 2, float, T>;
  const int biased = exponent + FloatFormat<Real>::max_exponent - 1;
  if (biased > 0) {
    const auto factor =
        bit_cast<Real>(static_cast<BitsOf<Real>>(biased) << (float_digits<Real> - 1));
    VIEWKIT_UNROLL
    for (int i = 0; i < N; ++i) numbers[i] = convert<T>(static_cast<Real>(counts[i]) * factor);
  } else {
    VIEWKIT_UNROLL
    for (int i = 0; i < N; ++i) {
      numbers[i] = convert<T>(scaled_far_down(static_cast<Real>(counts[i]), exponent));
    }
  }
}

}  // namespace viewkit::detail
