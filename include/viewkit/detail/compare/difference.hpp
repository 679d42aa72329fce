// How far one element is from another. NaN, infinity and equality are read from the bits, so that
// -ffast-math cannot reason them away.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <viewkit/comparison.hpp>
#include <viewkit/detail/compare/long_double.hpp>
#include <viewkit/element.hpp>

namespace viewkit::detail {

template <class T>
inline constexpr bool has_arithmetic = is_real<RealOf<T>>;

KOKKOS_FORCEINLINE_FUNCTION double infinite_error() {
  return bit_cast<double>(std::uint64_t{FloatFormat<double>::infinity});
}

enum class Kind { finite, infinite, nan };

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Kind kind_of(const T& value) {
  if constexpr (is_complex<T>) {
    return greater(kind_of(value.real()), kind_of(value.imag()));
  } else if constexpr (is_float<T>) {
    const BitsOf<T> bits = magnitude_bits(value);
    if (bits < FloatFormat<T>::infinity) return Kind::finite;
    return bits == FloatFormat<T>::infinity ? Kind::infinite : Kind::nan;
  } else if constexpr (is_integer<T>) {
    return Kind::finite;
  } else {
    return kind_of(within_double_range(value));
  }
}

/// An integer as sign and magnitude, in which no difference wraps around.
template <class Word>
struct SignedWord {
  Word magnitude;
  bool negative;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static SignedWord of(T value) {
    if constexpr (is_signed_integer<T>) {
      if (value < 0) return {Word{0} - static_cast<Word>(Int128{value}), true};
    }
    return {static_cast<Word>(Int128(value)), false};
  }

  /// Saturates.
  KOKKOS_FORCEINLINE_FUNCTION SignedWord minus(const SignedWord& other) const {
    if (negative != other.negative) {
      return {magnitude + lesser<Word>(other.magnitude, ~magnitude), negative};
    }
    return magnitude >= other.magnitude ? SignedWord{magnitude - other.magnitude, negative}
                                        : SignedWord{other.magnitude - magnitude, !negative};
  }
};

template <class A, class E>
KOKKOS_FORCEINLINE_FUNCTION auto integer_distance(A actual, E expected) {
  using Signed =
      SignedWord<std::conditional_t<sizeof(A) + sizeof(E) <= 16, std::uint64_t, Uint128>>;
  return Signed::of(actual).minus(Signed::of(expected)).magnitude;
}

/// |integer - real|, for an integer that a double may be unable to hold.
template <class Integer>
KOKKOS_INLINE_FUNCTION double mixed_distance(Integer integer, double real) {
  const double size = std::fabs(real);
  if (size >= 0x1p128) return greater(std::fabs(real - convert<double>(integer)), 1.0);
  const Uint128 whole = wide_floor(size);
  const double rest = size - convert<double>(whole);
  const auto apart = SignedWord<Uint128>{whole, real < 0}.minus(SignedWord<Uint128>::of(integer));
  return std::fabs(convert<double>(apart.magnitude) +
                   (apart.negative == (real < 0) ? rest : -rest));
}

/// |a + bi|, without overflow or underflow on the way.
KOKKOS_FORCEINLINE_FUNCTION double modulus(double a, double b) {
  const double larger = greater(std::fabs(a), std::fabs(b));
  if (larger < 0x1p500 && larger > 0x1p-500) return std::sqrt(a * a + b * b);
  return larger == 0 ? 0 : std::hypot(a, b);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION double magnitude(const T& value) {
  if constexpr (is_complex<T>) {
    return modulus(value.real(), value.imag());
  } else {
    return std::fabs(convert<double>(value));
  }
}

/// |actual - expected| for finite numbers.
template <class A, class E>
KOKKOS_FORCEINLINE_FUNCTION double distance(const A& actual, const E& expected) {
  if constexpr (is_complex<A> || is_complex<E>) {
    return modulus(distance(real_part(actual), real_part(expected)),
                   distance(imaginary_part(actual), imaginary_part(expected)));
  } else if constexpr (is_integer<A> && is_integer<E>) {
    return convert<double>(integer_distance(actual, expected));
  } else if constexpr (is_long_double<A> || is_long_double<E>) {
    using Long = std::conditional_t<is_number<A>, E, A>;
    return std::fabs(static_cast<double>(convert<Long>(actual) - convert<Long>(expected)));
  } else if constexpr (is_integer<A> && sizeof(A) >= 8) {
    return mixed_distance(actual, convert<double>(expected));
  } else if constexpr (is_integer<E> && sizeof(E) >= 8) {
    return mixed_distance(expected, convert<double>(actual));
  } else {
    return std::fabs(convert<double>(actual) - convert<double>(expected));
  }
}

/// Whether two numbers that are not NaN have the same value.
template <class A, class E>
KOKKOS_FORCEINLINE_FUNCTION bool same_value(const A& actual, const E& expected) {
  if constexpr (is_complex<A> || is_complex<E>) {
    return same_value(real_part(actual), real_part(expected)) &&
           same_value(imaginary_part(actual), imaginary_part(expected));
  } else if constexpr (is_float<A> && std::is_same_v<A, E>) {
    return bit_cast<BitsOf<A>>(actual) == bit_cast<BitsOf<A>>(expected) ||
           (magnitude_bits(actual) | magnitude_bits(expected)) == 0;
  } else if constexpr (is_float<A> && is_float<E>) {
    // Widening may flush a subnormal number to zero.
    return same_value(convert<double>(actual), convert<double>(expected)) &&
           (magnitude_bits(actual) == 0) == (magnitude_bits(expected) == 0);
  } else {
    if (kind_of(actual) != kind_of(expected)) return false;
    if (kind_of(actual) == Kind::finite) {
      if constexpr (is_long_double<A>) return actual == convert<A>(expected);
      if constexpr (is_long_double<E>) return convert<E>(actual) == expected;
      return distance(actual, expected) == 0;
    }
    return same_value(convert<double>(actual), convert<double>(expected));
  }
}

/// The steps between finite numbers in the narrower floating-point type, or between integers.
template <class A, class E>
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t ulp_distance(const A& actual, const E& expected) {
  if constexpr (is_complex<A> || is_complex<E>) {
    return greater(ulp_distance(real_part(actual), real_part(expected)),
                   ulp_distance(imaginary_part(actual), imaginary_part(expected)));
  } else if constexpr (is_integer<A> && is_integer<E>) {
    return lesser<Uint128>(integer_distance(actual, expected), UINT64_MAX);
  } else if constexpr (!is_float<A> && !is_float<E>) {
    using Long = std::conditional_t<is_long_double<A>, A, E>;
    return lesser<Uint128>(integer_distance(steps_from_zero(convert<Long>(actual)),
                                            steps_from_zero(convert<Long>(expected))),
                           UINT64_MAX);
  } else {
    constexpr bool by_actual = is_float<A> && (!is_float<E> || float_digits<A> < float_digits<E>);
    using T = std::conditional_t<by_actual, A, E>;
    const auto step = [](const T& value) {
      const auto steps = static_cast<Index>(magnitude_bits(value));
      return (bit_cast<BitsOf<T>>(value) & FloatFormat<T>::sign) != 0 ? -steps : steps;
    };
    const T a = convert<T>(actual);
    const T e = convert<T>(expected);
    if (greater(kind_of(a), kind_of(e)) != Kind::finite) return UINT64_MAX;  // Too large for T.
    return integer_distance(step(a), step(e));
  }
}

/// |actual - expected| and |expected|, in units of 2^exponent in which a double holds both.
struct Gap {
  double error;
  double reference;
  int exponent;
};

/// For finite numbers, given the magnitude of `expected`.
template <class A, class E>
KOKKOS_FORCEINLINE_FUNCTION Gap gap_between(const A& actual, const E& expected, double reference) {
  constexpr bool is_long = is_long_double<RealOf<A>> || is_long_double<RealOf<E>>;
  if constexpr (!is_long) {
    const double error = distance(actual, expected);
    if (greater(kind_of(error), kind_of(reference)) == Kind::finite) return {error, reference, 0};
  }
  using Real = std::conditional_t<is_long_double<RealOf<A>>, RealOf<A>,
                                  std::conditional_t<is_long, RealOf<E>, double>>;
  const auto a = convert<Complex<Real>>(actual);
  const auto e = convert<Complex<Real>>(expected);
  int exponent = 2;
  if constexpr (is_long) exponent = largest_exponent(a, e);
  const auto in_units = [&](const Real& part) {
    if constexpr (is_long) {
      return times_power_of_two(part, -exponent);
    } else {
      return 0.25 * part;
    }
  };
  return {modulus(in_units(a.re) - in_units(e.re), in_units(a.im) - in_units(e.im)),
          modulus(in_units(e.re), in_units(e.im)), exponent};
}

/// Whether finite numbers that differ are close enough.
template <class A, class E>
KOKKOS_FORCEINLINE_FUNCTION bool is_within(const Allowance& allowance, const A& actual,
                                           const E& expected, const Gap& gap) {
  if (allowance.in_ulps) return ulp_distance(actual, expected) <= allowance.ulps;
  const double bound = gap.exponent == 0 ? allowance.bound(gap.reference)
                                         : ldexp(allowance.absolute, -gap.exponent) +
                                               allowance.relative * gap.reference;
  if constexpr (is_integer<A> && is_integer<E>) {
    const auto apart = integer_distance(actual, expected);
    if constexpr (sizeof(apart) == 8) {
      return bound >= 0x1p64 || apart <= static_cast<std::uint64_t>(bound);
    } else {
      return bound >= 0x1p128 || apart <= wide_floor(bound);
    }
  } else {
    return gap.error <= bound && bound > 0;  // A subnormal error may have been flushed to zero.
  }
}

/// Calls `visitor` on each pair of members that compare as a whole.
template <class Visitor, class A, class E>
KOKKOS_FORCEINLINE_FUNCTION void for_each_compared(Visitor&& visitor, const A& actual,
                                                   const E& expected) {
  if constexpr (has_members<A> && !is_complex<A>) {
    Members<A>::visit([&](const auto& a, const auto& e) { for_each_compared(visitor, a, e); },
                      actual, expected);
  } else {
    visitor(actual, expected);
  }
}

}  // namespace viewkit::detail
