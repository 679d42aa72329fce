// The operations on single numbers that the factorisations are written in. Needs no Kokkos.
//
// Tests look at the bits, so that a caller's -ffast-math hides no NaN. Some functions have SIMD
// overloads in src/cpu/solve/lane_vector.hpp.
#pragma once

#include <cmath>

#include <viewkit/detail/backend/strict.hpp>

namespace viewkit::detail::solve {

/// c + a b
template <class T>
VIEWKIT_INLINE T plus_product(const T& c, const T& a, const T& b) {
  if constexpr (is_complex<T>) {
    return {plus_product(plus_product(c.re, a.re, b.re), -a.im, b.im),
            plus_product(plus_product(c.im, a.re, b.im), a.im, b.re)};
  } else if constexpr (is_strict<T>) {
    return ieee::multiply_add(a.value, b.value, c.value);
  } else {
    return c + a * b;
  }
}

/// c - a b. For Strict complex numbers, swapping a and b changes the bits of the result.
template <class T>
VIEWKIT_INLINE T minus_product(const T& c, const T& a, const T& b) {
  if constexpr (is_complex<T>) {
    return {plus_product(minus_product(c.re, a.re, b.re), a.im, b.im),
            minus_product(minus_product(c.im, a.re, b.im), a.im, b.re)};
  } else if constexpr (is_strict<T>) {
    return plus_product(c, -a, b);
  } else {
    return c - a * b;
  }
}

template <class T>
VIEWKIT_INLINE T times_real(const T& x, const RealOf<T>& factor) {
  if constexpr (is_complex<T>) {
    return {x.re * factor, x.im * factor};
  } else {
    return x * factor;
  }
}

/// times_real for a factor that brings x into range. -ffast-math cannot merge it with later
/// factors, whose product may be out of range.
template <class T>
VIEWKIT_INLINE T rescaled(const T& x, const RealOf<T>& factor) {
  if constexpr (is_complex<T>) {
    return {rounded_product(x.re, factor), rounded_product(x.im, factor)};
  } else {
    return rounded_product(x, factor);
  }
}

template <class T>
VIEWKIT_INLINE RealOf<T> squared_modulus(const T& x) {
  return real_part(conjugate_if(true, x) * x);
}

VIEWKIT_INLINE float square_root(float x) { return sqrtf(x); }
VIEWKIT_INLINE double square_root(double x) { return sqrt(x); }
template <class Real>
VIEWKIT_INLINE Strict<Real> square_root(Strict<Real> x) {
  return ieee::square_root(x.value);
}

template <class T, class Scalar = RealOf<T>>
VIEWKIT_INLINE T not_a_number() {
  const RealOf<T> nan = bit_cast<Scalar>(FloatFormat<Scalar>::sign - 1);
  if constexpr (is_complex<T>) {
    return {nan, nan};
  } else {
    return nan;
  }
}

/// The magnitude_bits of the larger part.
template <class T>
VIEWKIT_INLINE auto larger_part_bits(const T& x) {
  return greater(magnitude_bits(real_part(x)), magnitude_bits(imaginary_part(x)));
}

/// The bits of |re| + |im|, LAPACK's cabs1, as an integer that orders pivots. NaN is greatest.
template <class T, class Real = RealOf<T>>
VIEWKIT_INLINE BitsOf<Real> abs1_bits(const T& x) {
  if constexpr (is_complex<T>) {
    return magnitude_bits(bit_cast<Real>(magnitude_bits(x.re)) +
                          bit_cast<Real>(magnitude_bits(x.im)));
  } else {
    return magnitude_bits(x);
  }
}

/// Finite, and not zero. In a kernel that flushes subnormal numbers to zero, those are zero too.
template <class T>
VIEWKIT_INLINE bool is_divisor(const T& x) {
  return larger_part_bits(x) < FloatFormat<RealOf<T>>::infinity && !(x == T(0));
}

/// Neither zero, subnormal, infinite nor NaN.
template <class Real, class Format = FloatFormat<Real>>
VIEWKIT_INLINE bool is_normal(const Real& x) {
  constexpr auto least = BitsOf<Real>{1} << (Format::digits - 1);
  return magnitude_bits(x) - least < Format::infinity - least;
}

/// Finite, and above zero.
template <class Real>
VIEWKIT_INLINE bool is_positive(const Real& x) {
  return bit_cast<BitsOf<Real>>(x) < FloatFormat<Real>::infinity && x != 0;
}

/// Sets `status` to step + 1 if this is the first step that fails, as LAPACK sets INFO.
template <class Status, class Truth>
VIEWKIT_INLINE void record_failure(Status& status, int step, const Truth& is_good) {
  status = is_good || status != 0 ? status : step + 1;
}

/// The unbiased exponent in some magnitude_bits, or in a SIMD vector of them. All subnormal numbers
/// have the same one.
template <class Real, class Bits, class Format = FloatFormat<Real>>
VIEWKIT_INLINE auto exponent_of(Bits bits) {
  return static_cast<decltype((bits != 0) + 0)>(bits >> (Format::digits - 1)) -
         (Format::max_exponent - 1);
}

/// 2^exponent, which must be a normal number.
template <class Real, class Format = FloatFormat<Real>>
VIEWKIT_INLINE Real power_of_two(int exponent) {
  const int biased = exponent + Format::max_exponent - 1;
  return bit_cast<Real>(static_cast<BitsOf<Real>>(biased) << (Format::digits - 1));
}

/// 1 / x as two factors. `scale` is 1 unless the reciprocal is out of range, so the first product
/// overflows or underflows only if the quotient does.
template <class T>
struct Reciprocal {
  RealOf<T> scale;
  T rest;

  VIEWKIT_INLINE T times(const T& y) const { return times_real(y, scale) * rest; }
};

/// Takes an exponent with its bias, or a SIMD vector of them.
template <class Real, class Count>
VIEWKIT_INLINE auto is_square_in_range(const Count& stored) {
  constexpr int bias = FloatFormat<Real>::max_exponent - 1, reach = (bias - 1) / 2;
  return stored > bias - reach && stored < bias + reach;
}

/// The reciprocal of zero is finite here, so that a column of zeros stays zero.
template <class T, class Real = RealOf<T>, class Format = FloatFormat<Real>>
VIEWKIT_INLINE Reciprocal<T> reciprocal_of(const T& x) {
  const auto bits = larger_part_bits(x);
  const int exponent = exponent_of<Real>(bits);
  constexpr int least = 2 - Format::max_exponent;
  if constexpr (is_complex<T>) {
    if (is_square_in_range<Real>(exponent + (Format::max_exponent - 1)))
      return {1, times_real(conjugate_if(true, x), 1 / squared_modulus(x))};
    const int shift = exponent < least ? Format::digits : exponent > -least - 4 ? -4 : 0;
    const int to_one = 1 - greater(exponent, least);  // Keeps the square in range.
    const T y = rescaled(x, power_of_two<Real>(to_one));
    const T inverse = rescaled(conjugate_if(true, y), 1 / (bits == 0 ? 1 : squared_modulus(y)));
    return {power_of_two<Real>(shift), times_real(inverse, power_of_two<Real>(to_one - shift))};
  } else {
    // A CPU predicts this branch, and starts the division at once.
    if (!VIEWKIT_ON_DEVICE && __builtin_expect(exponent >= least, 1)) return {1, 1 / x};
    const Real scale = power_of_two<Real>(exponent < least ? Format::digits : 0);
    return {scale, 1 / (bits == 0 ? 1 : x * scale)};
  }
}

/// Sums over the rows of a matrix are uncompensated within a chain of this many terms.
inline constexpr int chain_rows = 64;

/// Calls add(i), which adds that many `terms` to `sums`, for each i below `end`. The chains are
/// joined by Kahan's summation, so the error does not grow with their number.
template <int terms = 1, class T, int width, class Add>
VIEWKIT_INLINE void add_in_chains(T (&sums)[width], int end, const Add& add) {
  constexpr int chain = chain_rows / terms;
  [[maybe_unused]] constexpr int together = terms * width >= 4 ? 1 : 4;
  int first = 0;
  const auto add_chain = [&](int stop) VIEWKIT_INLINED {
    VIEWKIT_UNROLL_BY(together)
    for (; first < stop; ++first) add(first);
  };
  add_chain(lesser(chain, end));
  if (first >= end) return;
  T earlier[width] = {};
  while (first < end) {  // NOLINT(bugprone-infinite-loop): add_chain moves `first`.
    VIEWKIT_UNROLL
    for (int s = 0; s < width; ++s) {  // The rounding error starts the next chain.
      const T total = earlier[s] + sums[s];
      sums[s] = sums[s] - (total - earlier[s]);
      earlier[s] = total;
    }
    add_chain(first + lesser(chain, end - first));
  }
  VIEWKIT_UNROLL
  for (int s = 0; s < width; ++s) sums[s] = earlier[s] + sums[s];
}

/// The greatest value and the first index that has it. The index is 0 if all values are 0.
template <class Real>
struct ArgMax {
  BitsOf<Real> value = 0;
  int index = 0;

  /// Candidates must come in the order of their indices.
  VIEWKIT_INLINE void update(BitsOf<Real> other_value, int other_index) {
    index = other_value > value ? other_index : index;
    value = greater(value, other_value);
  }
  VIEWKIT_INLINE void join(const ArgMax& other) {
    if (other.value > value || (other.value == value && other.index < index)) {
      value = other.value;
      index = other.index;
    }
  }
};

/// The type of the bits that order numbers by their size.
template <class Real>
using Magnitude = decltype(ArgMax<Real>::value);

}  // namespace viewkit::detail::solve
