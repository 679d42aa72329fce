// The arithmetic of axpby and of a complex modulus, operation by operation, which is what gives
// them the same bits everywhere. Needs no Kokkos.
//
// A GPU runs it inline. A CPU runs the copies in src/cpu/, out of reach of the caller's flags.
#pragma once

#include <viewkit/detail/core/complex.hpp>
#include <viewkit/detail/reduce/float_bits.hpp>

namespace viewkit::detail::vector {

/// By its bits, since a comparison may take a subnormal number for zero.
template <class T>
VIEWKIT_INLINE bool is_zero(const T& value) {
  return (magnitude_bits(real_part(value)) | magnitude_bits(imaginary_part(value))) == 0;
}

template <class T>
VIEWKIT_INLINE T product(const T& a, const T& u) {
  if constexpr (!is_complex<T>) {
    return strict_product(a, u);
  } else if (is_zero(a.im)) {
    return {product(a.re, u.re), product(a.re, u.im)};
  } else {
    return {strict_fma(a.re, u.re, product(-a.im, u.im)),
            strict_fma(a.re, u.im, product(a.im, u.re))};
  }
}

/// a u + v.
template <class T>
VIEWKIT_INLINE T fused(const T& a, const T& u, const T& v) {
  if constexpr (!is_complex<T>) {
    return strict_fma(a, u, v);
  } else if (is_zero(a.im)) {
    return {fused(a.re, u.re, v.re), fused(a.re, u.im, v.im)};
  } else {
    return {fused(a.re, u.re, fused(-a.im, u.im, v.re)),
            fused(a.re, u.im, fused(a.im, u.re, v.im))};
  }
}

/// Processors disagree about the sign and payload of a NaN.
template <class T>
VIEWKIT_INLINE T with_one_nan(const T& value) {
  if constexpr (is_complex<T>) {
    return {with_one_nan(value.re), with_one_nan(value.im)};
  } else {
    return is_nan_value(value) ? reduce::FloatBits<T>::nan() : value;
  }
}

/// alpha x + beta y as a u + b v, where a u is the product that is fused, or the only one.
template <class T>
struct Combination {
  int terms;  ///< The number of terms whose factor is not 0.
  bool u_is_y;
  T a;
  T b;

  VIEWKIT_INLINE static Combination of(const T& alpha, const T& beta) {
    const bool is_one = real_part(alpha) == 1 && is_zero(imaginary_part(alpha));
    const int count = !is_zero(alpha) + !is_zero(beta);
    if (!is_zero(beta) && (is_zero(alpha) || is_one)) return {count, true, beta, alpha};
    return {count, false, alpha, beta};
  }

  /// Uses u only if there is a term, and v only if there are two.
  VIEWKIT_INLINE T operator()(const T& u, const T& v) const {
    if (terms == 0) return T(0);
    return with_one_nan(terms == 1 ? product(a, u) : fused(a, u, product(b, v)));
  }
};

/// Doubles are squared after scaling by 2^(-600 range), where the range is -1, 0 or 1, so that the
/// square of the largest has all its bits and room to be added to.
struct SquareRange {
  static constexpr int exponent = 600;
  static constexpr double least = 0x1p-400;  ///< Of the range 0, which ends before its reciprocal.

  VIEWKIT_INLINE static int of(std::uint64_t largest_magnitude_bits) {
    return largest_magnitude_bits < magnitude_bits(+least)
               ? -1
               : largest_magnitude_bits >= magnitude_bits(1 / least);
  }
  VIEWKIT_INLINE static double scale(int range) {
    return range == 0 ? 1 : range > 0 ? 0x1p-600 : 0x1p600;
  }
};

VIEWKIT_INLINE double strict_modulus(double re, double im) {
  const int range = SquareRange::of(greater(magnitude_bits(re), magnitude_bits(im)));
  re = strict_product(re, SquareRange::scale(range));
  im = strict_product(im, SquareRange::scale(range));
  const double square = rounded_product(re, re) + rounded_product(im, im);
  return strict_product(std::sqrt(square), SquareRange::scale(-range));
}

}  // namespace viewkit::detail::vector
