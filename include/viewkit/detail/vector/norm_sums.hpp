// The running values of the 2-norm and the maximum norm. Needs no Kokkos.
#pragma once

#include <viewkit/detail/reduce/binned_sum.hpp>
#include <viewkit/detail/reduce/fast_sums.hpp>
#include <viewkit/detail/vector/formula.hpp>

namespace viewkit::detail::vector {

/// The Real nearest to sqrt(square) 2^scale, in integers. `square` is not negative.
template <class Real>
VIEWKIT_INLINE Real exact_root(double square, int scale) {
  using Result = reduce::FloatBits<Real>;
  const auto parts = reduce::FloatBits<double>::of(square);
  if (!parts.is_finite()) return parts.is_nan() ? Result::nan() : Result::infinite(false);
  if (parts.significand() == 0) return 0;
  const int shift = 58 + (parts.exponent() & 1);  // A root of 56 bits, and an even exponent.
  const Uint128 whole = Uint128{parts.significand()} << shift;
  const double guess = std::sqrt(static_cast<double>(parts.significand() << (shift - 58)));
  auto root = static_cast<std::uint64_t>(guess * 0x1p29);
  while (Uint128{root} * root > whole) --root;
  while (Uint128{root + 1} * (root + 1) <= whole) ++root;
  const bool is_inexact = Uint128{root} * root != whole;
  return Result::nearest(false, root | is_inexact, (parts.exponent() - shift) / 2 + scale);
}

/// A sum of squares that neither overflows nor underflows: `Part` holds them in the SquareRange of
/// the largest number so far. A range is a whole number of a BinnedSum's bins, and what underflows
/// in it lies below the window, so that sum stays independent of the order.
template <class Part>
struct SquareSum {
  static constexpr bool is_binned = std::is_same_v<Part, reduce::BinnedSum>;

  Part squares;
  int range = -1;

  template <class Real, int count>
  VIEWKIT_INLINE void add(const Real (&numbers)[count]) {
    double terms[count];
    if constexpr (std::is_same_v<Real, float>) {
      range = 0;  // This range holds the square of any float.
      VIEWKIT_UNROLL
      for (int k = 0; k < count; ++k) terms[k] = Part::product(numbers[k], numbers[k]);
    } else {
      std::uint64_t largest = 0;
      VIEWKIT_UNROLL
      for (int k = 0; k < count; ++k) largest = greater(largest, magnitude_bits(numbers[k]));
      if (largest == 0) return;
      raise(SquareRange::of(largest));
      VIEWKIT_UNROLL
      for (int k = 0; k < count; ++k) {
        const double number = VIEWKIT_ON_DEVICE || range != 0
                                  ? reduce::multiply(numbers[k], SquareRange::scale(range))
                                  : numbers[k];
        terms[k] = Part::product(number, number);
      }
    }
    squares.add(terms);
  }

  VIEWKIT_INLINE void join(SquareSum other) {
    raise(other.range);
    other.raise(range);
    squares.join(other.squares);
  }

  /// The root.
  template <class Real>
  VIEWKIT_INLINE Real value() const {
    const auto square = squares.template value<double>();
    if constexpr (is_binned) {
      return exact_root<Real>(square, SquareRange::exponent * range);
    } else {
      return static_cast<Real>(rounded_product(std::sqrt(square), SquareRange::scale(-range)));
    }
  }

 private:
  VIEWKIT_INLINE void raise(int wanted) {
    for (; range < wanted; ++range) {
      if constexpr (is_binned) {
        static_assert(2 * SquareRange::exponent % Part::bin_bits == 0);
        squares.divide_by_bins(2 * SquareRange::exponent / Part::bin_bits);
      } else {
        squares.total = scaled_down(squares.total);
        squares.error = scaled_down(squares.error);
      }
    }
  }
  VIEWKIT_INLINE static double scaled_down(double square) {
    return rounded_product(rounded_product(square, SquareRange::scale(1)), SquareRange::scale(1));
  }
};

/// The largest magnitude, by its bits, which put NaN above all.
template <class Real>
struct Largest {
  BitsOf<Real> bits = 0;

  template <int count>
  VIEWKIT_INLINE void add(const Real (&numbers)[count]) {
    VIEWKIT_UNROLL
    for (int k = 0; k < count; ++k) bits = greater(bits, magnitude_bits(numbers[k]));
  }
  VIEWKIT_INLINE void join(const Largest& other) { bits = greater(bits, other.bits); }

  template <class Out>
  VIEWKIT_INLINE Out value() const {
    using Result = reduce::FloatBits<Out>;
    const reduce::FloatBits<Real> parts{bits};
    if (!parts.is_finite()) return parts.is_nan() ? Result::nan() : Result::infinite(false);
    if constexpr (std::is_same_v<Out, Real>) {
      return bit_cast<Out>(bits);
    } else {
      return Result::nearest(false, parts.significand(), parts.exponent());
    }
  }
};

}  // namespace viewkit::detail::vector
