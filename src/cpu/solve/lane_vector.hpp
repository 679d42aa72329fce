// A SIMD vector with a lane for each of several matrices. With these overloads, the portable
// algorithms work on all of them at once, and each lane has its own pivots and status.
#pragma once

#include <viewkit/detail/solve/crew.hpp>

#include "cpu/reduce/simd.hpp"

namespace viewkit::detail::cpu {

template <class Simd>
struct LaneVector {
  using Real = typename Simd::Real;
  using Format = FloatFormat<Real>;
  using Integer = std::make_signed_t<BitsOf<Real>>;
  using Integers [[gnu::vector_size(sizeof(Real) * Simd::lanes)]] = Integer;
  /// A vector of real parts, and one of imaginary parts.
  using LaneComplex = Complex<LaneVector, sizeof(Integers)>;

  static constexpr auto infinity = static_cast<Integer>(Format::infinity);

  typename Simd::Pack pack;

  LaneVector() = default;
  VIEWKIT_INLINE LaneVector(typename Simd::Pack lanes) : pack(lanes) {}
  VIEWKIT_INLINE LaneVector(Real x) : pack(Simd::broadcast(x)) {}

  VIEWKIT_INLINE Integers bits() const { return bit_cast<Integers>(pack); }
  VIEWKIT_INLINE Integers magnitude() const {
    return bits() & static_cast<Integer>(Format::sign - 1);
  }

  VIEWKIT_INLINE LaneVector operator-() const { return -pack; }
  VIEWKIT_INLINE void operator+=(LaneVector other) { pack += other.pack; }
  VIEWKIT_INLINE friend LaneVector operator+(LaneVector a, LaneVector b) { return a.pack + b.pack; }
  VIEWKIT_INLINE friend LaneVector operator-(LaneVector a, LaneVector b) { return a.pack - b.pack; }
  VIEWKIT_INLINE friend LaneVector operator*(LaneVector a, LaneVector b) { return a.pack * b.pack; }
  VIEWKIT_INLINE friend LaneVector operator/(LaneVector a, LaneVector b) { return a.pack / b.pack; }
  VIEWKIT_INLINE friend Integers operator<(LaneVector a, LaneVector b) {
    return Integers(a.pack < b.pack);
  }
  VIEWKIT_INLINE friend Integers operator==(LaneVector a, LaneVector b) {
    return Integers(a.pack == b.pack);
  }

  VIEWKIT_INLINE friend LaneVector choose(Integers condition, LaneVector chosen,
                                          LaneVector otherwise) {
    return condition ? chosen.pack : otherwise.pack;
  }
  VIEWKIT_INLINE friend LaneComplex choose(Integers condition, LaneComplex chosen,
                                           LaneComplex otherwise) {
    return {choose(condition, chosen.re, otherwise.re), choose(condition, chosen.im, otherwise.im)};
  }
  VIEWKIT_INLINE friend LaneVector greater(LaneVector a, LaneVector b) {
    return choose(a < b, b, a);
  }
  VIEWKIT_INLINE friend LaneVector absolute(LaneVector x) {
    return bit_cast<LaneVector>(x.magnitude());
  }
  VIEWKIT_INLINE friend Integers larger_part_bits(LaneVector x) { return x.magnitude(); }
  VIEWKIT_INLINE friend Integers larger_part_bits(LaneComplex x) {
    return greater(x.re.magnitude(), x.im.magnitude());
  }
  VIEWKIT_INLINE friend Integers abs1_bits(LaneVector x) { return x.magnitude(); }
  VIEWKIT_INLINE friend Integers abs1_bits(LaneComplex x) {
    return (absolute(x.re) + absolute(x.im)).magnitude();
  }
  VIEWKIT_INLINE friend LaneVector square_root(LaneVector x) { return Simd::square_root(x.pack); }
  VIEWKIT_INLINE friend LaneVector reciprocal_root(LaneVector x) {
    return LaneVector(1) / square_root(x);
  }
  VIEWKIT_INLINE friend LaneVector plus_product(LaneVector c, LaneVector a, LaneVector b) {
    return Simd::multiply_add(a.pack, b.pack, c.pack);
  }
  VIEWKIT_INLINE friend LaneVector minus_product(LaneVector c, LaneVector a, LaneVector b) {
    return {Simd::multiply_add(-a.pack, b.pack, c.pack)};
  }
  VIEWKIT_INLINE friend Integers is_divisor(LaneVector x) {
    return x.magnitude() > 0 && x.magnitude() < infinity;
  }
  VIEWKIT_INLINE friend Integers is_divisor(LaneComplex x) {
    return is_divisor(bit_cast<LaneVector>(larger_part_bits(x)));
  }
  VIEWKIT_INLINE friend Integers is_positive(LaneVector x) {
    return x.bits() > 0 && x.bits() < infinity;
  }

  VIEWKIT_INLINE friend solve::Reciprocal<LaneVector> reciprocal_of(LaneVector x) {
    const auto one = Simd::broadcast(1);
    const auto scale = x.magnitude() < Integer{1} << (Format::digits - 1)
                           ? Simd::broadcast(solve::power_of_two<Real>(Format::digits))
                           : one;
    return {{scale}, {one / (x.magnitude() == 0 ? one : x.pack * scale)}};
  }

  VIEWKIT_INLINE friend solve::Reciprocal<LaneComplex> reciprocal_of(LaneComplex x) {
    const Integers is_in_range = solve::is_square_in_range<Real>(solve::stored_exponent(x));
    if (solve::any_lane(!is_in_range)) return scaled_reciprocal(x, is_in_range);
    return {1, solve::times_real(solve::conjugate(x), 1 / solve::squared_modulus(x))};
  }

  template <class Crew>
  VIEWKIT_INLINE friend Integers find_pivot(const Crew&, const Matrix<LaneVector>& a, int k) {
    return pivot_rows(a, k);
  }
  template <class Crew>
  VIEWKIT_INLINE friend Integers find_pivot(const Crew&, const Matrix<LaneComplex>& a, int k) {
    return pivot_rows(a, k);
  }

  /// In each lane, swaps row k with the row that `others` names for that lane.
  friend void exchange_rows(const Matrix<LaneVector>& x, int k, Integers others) {
    exchange_all(x, k, others);
  }
  friend void exchange_rows(const Matrix<LaneComplex>& x, int k, Integers others) {
    exchange_all(x, k, others);
  }

 private:
  /// solve::reciprocal_of where a square would be out of range. The other lanes get factors of 1.
  [[gnu::noinline]] static solve::Reciprocal<LaneComplex> scaled_reciprocal(LaneComplex x,
                                                                            Integers is_in_range) {
    constexpr int least = 2 - Format::max_exponent;
    const Integers bits = larger_part_bits(x), exponent = solve::exponent_of<Real>(bits);
    const Integers shift = ((exponent < least) & Format::digits) | ((exponent > -least - 4) & -4);
    const Integers to_one = ~is_in_range & (1 - greater(exponent, Integers{} + least));
    const LaneComplex y = solve::times_real(x, solve::two_to<LaneVector>(to_one));
    const LaneComplex inverse =
        solve::times_real(solve::conjugate(y), 1 / choose(bits == 0, 1, solve::squared_modulus(y)));
    return {solve::two_to<LaneVector>(shift),
            solve::times_real(inverse, solve::two_to<LaneVector>(to_one - shift))};
  }

  template <class T>
  VIEWKIT_INLINE static Integers pivot_rows(const Matrix<T>& a, int k) {
    Integers row = Integers{} + k, best = row, largest = abs1_bits(a(k, k));
    for (Index i = k + 1; i < a.rows; ++i) {
      const Integers magnitude = abs1_bits(a(i, k));
      row += 1;
      best = magnitude > largest ? row : best;
      largest = magnitude > largest ? magnitude : largest;
    }
    return best;
  }

  /// `x` is a copy, so that stores cannot alias it.
  template <class T>
  VIEWKIT_INLINE static void exchange_all(const Matrix<T> x, int k, Integers others) {
    // The rows that some lane names, found as the bits of a word for each stretch of rows.
    using Word = BitsOf<Real>;
    using Words = Lanes<Word, Simd::lanes>;
    constexpr int bits = bit_count<Word>;
    Integer rows[Simd::lanes];
    int count = 0;
    for (int first = 0; first < x.rows; first += bits) {
      const auto places = Words(others - first);
      const Words named = places < bits && others != k ? (Words{} + 1) << places % bits : Words{};
      for (Word left = fold<Word, Simd::lanes>(named, either); left != 0; left &= left - 1)
        rows[count++] = first + __builtin_ctzll(left);
    }
    if (count == 0) return;
    Index j = 0;
    for (; j + 4 <= x.columns; j += 4)
      exchange<4>(x.block(0, j, x.rows, 4), k, others, rows, count);
    for (; j < x.columns; ++j) exchange<1>(x.block(0, j, x.rows, 1), k, others, rows, count);
  }

  template <int width, class T>
  VIEWKIT_INLINE static void exchange(const Matrix<T>& x, int k, Integers others,
                                      const Integer* rows, int count) {
    T own[width];
    VIEWKIT_IN_REGISTERS
    for (int s = 0; s < width; ++s) own[s] = x(k, s);
    for (int r = 0; r < count; ++r) {
      const Vector<T> row = x.row(rows[r]);
      const auto trades = others == rows[r];
      VIEWKIT_IN_REGISTERS
      for (int s = 0; s < width; ++s) {
        const T other = row[s];
        row[s] = choose(trades, own[s], other);
        own[s] = choose(trades, other, own[s]);
      }
    }
    VIEWKIT_IN_REGISTERS
    for (int s = 0; s < width; ++s) x(k, s) = own[s];
  }
};

template <class Simd, class T>
using LaneNumber =
    std::conditional_t<is_complex<T>, typename LaneVector<Simd>::LaneComplex, LaneVector<Simd>>;

}  // namespace viewkit::detail::cpu

namespace viewkit::detail::solve {

template <class Simd>
struct ArgMax<cpu::LaneVector<Simd>> {
  using Integers = typename cpu::LaneVector<Simd>::Integers;

  Integers value = {};
  Integers index = {};

  VIEWKIT_INLINE void update(Integers other_value, int other_index) {
    index = other_value > value ? Integers{} + other_index : index;
    value = greater(value, other_value);
  }
};

}  // namespace viewkit::detail::solve
