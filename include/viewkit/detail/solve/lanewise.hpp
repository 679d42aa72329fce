// Traits and selects that let one algorithm run on a single number, or on a SIMD vector with a lane
// for each of several matrices (src/cpu/solve/lane_vector.hpp). Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/arithmetic.hpp>

namespace viewkit::detail::solve {

template <class T, class = void>
struct ScalarType {
  using type = T;
};
template <class T>
struct ScalarType<T, std::void_t<typename T::Integers>> {
  using type = typename T::Real;
};

/// ScalarOf is float or double. TruthOf and CountOf are bool and int, or vectors of integers.
template <class T>
using ScalarOf = typename ScalarType<RealOf<T>>::type;
template <class T>
using TruthOf = decltype(std::declval<RealOf<T>>() < std::declval<RealOf<T>>());
template <class T>
using CountOf = decltype(TruthOf<T>() + 0);

template <class T>
inline constexpr bool has_lanes = !std::is_same_v<ScalarOf<T>, RealOf<T>>;

template <class T, class Scalar = ScalarOf<T>>
VIEWKIT_INLINE Scalar epsilon() {
  return power_of_two<Scalar>(1 - FloatFormat<Scalar>::digits);
}

/// A constant for each precision.
template <class T, class Scalar = ScalarOf<T>>
VIEWKIT_INLINE constexpr Scalar by_precision(double for_float, double for_double) {
  return static_cast<Scalar>(sizeof(Scalar) == 4 ? for_float : for_double);
}

template <class T>
VIEWKIT_INLINE T choose(bool condition, T chosen, T otherwise) {
  return condition ? chosen : otherwise;
}

template <class Truth>
VIEWKIT_INLINE bool any_lane(const Truth& truth) {
  if constexpr (std::is_arithmetic_v<Truth>) {
    return truth;
  } else {
    auto any = truth[0];
    for (unsigned lane = 1; lane < sizeof(truth) / sizeof(any); ++lane) any |= truth[lane];
    return any != 0;
  }
}

/// x a + y b, for real factors.
template <class T>
VIEWKIT_INLINE T linear_combination(const T& x, const RealOf<T>& a, const T& y,
                                    const RealOf<T>& b) {
  if constexpr (is_complex<T>) {
    return {linear_combination(x.re, a, y.re, b), linear_combination(x.im, a, y.im, b)};
  } else {
    return plus_product(x * a, y, b);
  }
}

template <class T>
VIEWKIT_INLINE T conjugate(const T& x) {
  return conjugate_if(true, x);
}

VIEWKIT_INLINE float absolute(float x) { return fabsf(x); }
VIEWKIT_INLINE double absolute(double x) { return fabs(x); }
template <class Real>
VIEWKIT_INLINE Strict<Real> absolute(Strict<Real> x) {
  return ieee::absolute(x.value);
}

/// A diagonal entry of a Cholesky factor.
template <class Real>
struct Root {
  Real value;  ///< Or the square itself if that is not positive, so that a solve sees the failure.
  Real inverse;
};

template <class Real>
VIEWKIT_INLINE Root<Real> root_of(const Real& square) {
  const auto exists = is_positive(square);
  const Real root = square_root(choose(exists, square, Real(1)));
  return {choose(exists, root, square), Real(1) / root};
}

/// The exponent of the larger part as it is stored, with its bias.
template <class T>
VIEWKIT_INLINE CountOf<T> stored_exponent(const T& x) {
  return static_cast<CountOf<T>>(larger_part_bits(x) >> (FloatFormat<ScalarOf<T>>::digits - 1));
}

/// power_of_two that also takes SIMD vectors.
template <class Real, class Format = FloatFormat<ScalarOf<Real>>>
VIEWKIT_INLINE Real two_to(const CountOf<Real>& exponent) {
  if constexpr (has_lanes<Real>) {
    return bit_cast<Real>((exponent + (Format::max_exponent - 1)) << (Format::digits - 1));
  } else {
    return power_of_two<Real>(exponent);
  }
}

/// The power of two by which numbers are divided so that the largest is between 1 and 4. The
/// largest ends up below 1 only if it is subnormal.
template <class Real>
struct ScaleFactor {
  using Count = CountOf<Real>;
  static constexpr int bias = FloatFormat<ScalarOf<Real>>::max_exponent - 1;

  Count exponent;
  TruthOf<Real> is_finite;

  VIEWKIT_INLINE explicit ScaleFactor(const Count& stored)
      : exponent(within_range(stored - bias)), is_finite(stored <= 2 * bias) {}

  /// Clamps an exponent so that both the power of two and its reciprocal are normal numbers.
  VIEWKIT_INLINE static Count within_range(const Count& exponent) {
    return greater(Count{} + (1 - bias), lesser(exponent, Count{} + (bias - 1)));
  }
  VIEWKIT_INLINE Real value() const { return two_to<Real>(exponent); }
  VIEWKIT_INLINE Real inverse() const { return two_to<Real>(-exponent); }
};

}  // namespace viewkit::detail::solve
