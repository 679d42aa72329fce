// Integers as their residues modulo coprime numbers up to 256, and back by the Chinese remainder
// theorem. Needs no GPU.
//
// Each modulus for complex numbers has a square root s of -1. Then re + s im and re - s im multiply
// independently, so a complex product takes two real ones for each modulus, and not four.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <viewkit/detail/backend/intrinsics.hpp>
#include <viewkit/detail/core/complex.hpp>
#include <viewkit/detail/core/number.hpp>

namespace viewkit::detail::cuda {

inline constexpr int real_moduli[] = {256, 255, 253, 251, 247, 241, 239, 233,
                                      229, 227, 223, 217, 211, 199, 197};
inline constexpr int complex_moduli[] = {241, 233, 229, 221, 205, 197, 193, 181,
                                         173, 157, 149, 137, 113, 109, 101, 97};

struct Modulus {
  std::uint32_t value;
  std::uint32_t reciprocal;  ///< 2^32 / value, rounded down.

  /// For an x below 2^31.
  VIEWKIT_INLINE std::uint32_t reduce(std::uint32_t x) const {
    const std::uint32_t rest = x - multiply_high(x, reciprocal) * value;
    return lesser(rest, rest - value);
  }
};

/// The residues for an emulated product of Ts. A plane is one matrix of residues.
template <class T>
class ResidueSystem {
  static constexpr bool is_double = sizeof(RealOf<T>) == 8;
  using Wide = std::conditional_t<is_double, __uint128_t, std::uint64_t>;

 public:
  using Sum = std::conditional_t<is_double, __int128_t, std::int64_t>;
  static constexpr int reals = reals_in<T>;
  static constexpr int count = !is_complex<T> ? 15 : is_double ? 16 : 8;
  static constexpr int planes = reals * count, pairs = (planes + 1) / 2;

  Modulus moduli[count];

  /// A row and a column whose 2-norms keep to this have a product that `rebuild` gets right. It
  /// leaves room for the error in the quotient there.
  float largest_norm;

  ResidueSystem() {
    const int* const values = is_complex<T> ? complex_moduli : real_moduli;
    for (int i = 0; i < count; ++i) product_ *= values[i];
    largest_norm = static_cast<float>(std::sqrt(0.43 * static_cast<double>(product_)));
    for (int i = 0; i < count; ++i) tabulate(i, values[i]);
  }

  /// An integer no larger than `largest_norm`, in pieces of 20 bits. The last has the sign.
  struct Limbs {
    static constexpr int size = is_double ? 3 : 2, bits = 20;
    std::uint32_t at[size];

    Limbs() = default;
    VIEWKIT_INLINE explicit Limbs(std::int64_t x) {
      for (int l = 0; l < size; ++l, x >>= bits)
        at[l] = static_cast<std::uint32_t>(l + 1 < size ? x & ((1 << bits) - 1) : x);
    }
  };

  /// The highest byte of the result is the residue, in a plane, of the number with these parts. It
  /// comes from the fractional part of number / modulus: a sum over the limbs that wraps around.
  VIEWKIT_INLINE std::uint32_t residue(const Limbs (&parts)[reals], int plane) const {
    const int i = plane / reals;
    std::uint32_t fractions[2] = {moduli[i].reciprocal / 2, 0};
    VIEWKIT_UNROLL
    for (int part = 0; part < reals; ++part) {
      VIEWKIT_UNROLL
      for (int l = 0; l < Limbs::size; ++l)
        fractions[part] += parts[part].at[l] * fractions_[i][part][l];
    }
    const std::uint32_t fraction =
        plane % reals == 0 ? fractions[0] + fractions[1] : fractions[0] - fractions[1];
    return (fraction >> 8) * moduli[i].value;
  }

  /// A part of the number that has these residues. Each word holds those of two neighbouring planes
  /// in its lower half, or in its `upper` one.
  VIEWKIT_INLINE Sum rebuild(const std::uint32_t (&words)[pairs], bool upper, int part) const {
    const auto weighted = [&](int digit) {
      std::uint32_t sum = 0;
      VIEWKIT_UNROLL
      for (int pair = 0; pair < pairs; ++pair)
        sum = add_two_products(weights_[part][digit][pair], words[pair], upper, sum);
      return sum;
    };
    Wide sum = 0;
    VIEWKIT_UNROLL
    for (int digit = 0; digit < digits; digit += 2)
      sum += Wide{weighted(digit) + (std::uint64_t{weighted(digit + 1)} << 16)} << 16 * digit;
    const std::uint32_t quotient = (weighted(digits) + (1 << 15)) >> 16;
    return static_cast<Sum>(sum - quotient * product_);
  }

 private:
  static constexpr int digits = sizeof(Wide) / 2;  // Of 16 bits.

  /// The instruction dp2a: two numbers of 16 bits times two bytes.
  VIEWKIT_INLINE static std::uint32_t add_two_products(std::uint32_t halves, std::uint32_t bytes,
                                                       bool upper, std::uint32_t sum) {
#if VIEWKIT_ON_DEVICE
    return upper ? __dp2a_hi(halves, bytes, sum) : __dp2a_lo(halves, bytes, sum);
#else
    const std::uint32_t two = upper ? bytes >> 16 : bytes;
    return sum + (halves & 0xffff) * (two & 0xff) + (halves >> 16) * (two >> 8 & 0xff);
#endif
  }

  void tabulate(int i, int p) {
    const auto least = [](const auto& holds) {
      int x = 0;
      while (!holds(x)) ++x;
      return x;
    };
    const auto fraction = [&](std::uint64_t numerator, int bits) {
      return static_cast<std::uint32_t>(((numerator << bits) + p / 2) / p);
    };
    moduli[i] = {std::uint32_t(p), std::uint32_t((std::uint64_t{1} << 32) / p)};
    const int root = is_complex<T> ? least([&](int s) { return (s * s + 1) % p == 0; }) : 1;
    const Wide others = product_ / p;
    for (int part = 0; part < reals; ++part) {
      const int unit = part == 0 ? 1 : root;
      for (int l = 0, power = unit; l < Limbs::size; ++l, power = (power << Limbs::bits) % p)
        fractions_[i][part][l] = fraction(power, 32);

      // With u = re + s im and v = re - s im, re is (u + v) / 2 and im is (u - v) / 2s.
      const int divisor = static_cast<int>(others % p) * reals * unit;
      const int inverse = least([&](int x) { return x * divisor % p == 1; });
      for (int plane = reals * i; plane < reals * (i + 1); ++plane) {
        const int factor = part == 1 && plane % 2 == 1 ? p - inverse : inverse;
        const Wide weight = others * factor;
        for (int digit = 0; digit <= digits; ++digit) {
          const std::uint32_t half =
              digit < digits ? std::uint16_t(weight >> 16 * digit) : fraction(factor, 16);
          weights_[part][digit][plane / 2] |= half << 16 * (plane % 2);
        }
      }
    }
  }

  Wide product_ = 1;  // Of the moduli.
  std::uint32_t fractions_[count][reals][Limbs::size] = {};

  /// What a residue adds to a part of the result, digit by digit and for two planes in each word.
  /// After the digits comes that weight as a fraction of `product_`.
  std::uint32_t weights_[reals][digits + 1][pairs] = {};
};

}  // namespace viewkit::detail::cuda
