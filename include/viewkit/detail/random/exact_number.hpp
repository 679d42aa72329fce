// Numbers taken apart and put together in integer arithmetic, which is out of reach of
// -ffast-math, FMA contraction, flush-to-zero modes and the maths library. Needs no Kokkos.
#pragma once

#include <viewkit/detail/backend/intrinsics.hpp>

namespace viewkit::detail {

/// Any integer or double without loss: ±magnitude × 2^exponent. Infinity and NaN come out larger
/// than any finite double.
struct ExactNumber {
  Uint128 magnitude = 0;
  int exponent = 0;
  bool negative = false;

  template <class T>
  VIEWKIT_FUNCTION static ExactNumber of(const T& value) {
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
  VIEWKIT_FUNCTION int ceiling_log2() const {
    return magnitude == 0 ? -2048 : bit_width(magnitude - 1) + exponent;
  }

  /// The least integer not below this number / 2^unit, modulo 2^128.
  VIEWKIT_FUNCTION Uint128 ceiling(int unit) const {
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
VIEWKIT_FUNCTION T scaled_far_down(T value, int exponent) {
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
VIEWKIT_INLINE void from_counts(const Integer (&counts)[N], int exponent, T (&numbers)[N]) {
  using Real = std::conditional_t<sizeof(T) == 2, float, T>;
  const int biased = exponent + FloatFormat<Real>::max_exponent - 1;
  if (biased > 0) {
    const auto factor =
        bit_cast<Real>(static_cast<BitsOf<Real>>(biased) << (float_digits<Real> - 1));
    VIEWKIT_UNROLL
    for (int i = 0; i < N; ++i) numbers[i] = narrowed<T>(static_cast<Real>(counts[i]) * factor);
  } else {
    VIEWKIT_UNROLL
    for (int i = 0; i < N; ++i) {
      numbers[i] = convert<T>(scaled_far_down(static_cast<Real>(counts[i]), exponent));
    }
  }
}

}  // namespace viewkit::detail
