// How N numbers of one type are made from a RandomStream. No result here may ever change. Needs no
// Kokkos.
//
// A distribution has a `purpose`, `sample(stream, first, numbers)`, and `problem<Number>()`, which
// says why it cannot make such numbers, or is null.
#pragma once

#include <cstdint>

#include <viewkit/detail/core/half.hpp>
#include <viewkit/detail/random/box_muller.hpp>
#include <viewkit/detail/random/philox.hpp>

namespace viewkit::detail {

/// Integers are equally likely. A floating-point value is one of the evenly spaced numbers in
/// [low, high) that are as close together as its type allows at the larger bound: no step rounds.
class Uniform {
 public:
  static constexpr Purpose purpose = Purpose::uniform;

  VIEWKIT_FUNCTION Uniform(const ExactNumber& low, const ExactNumber& high)
      : low_(low),
        high_(high),
        bfloats_(make_grid<BFloat16>()),
        halves_(make_grid<Float16>()),
        floats_(make_grid<float>()),
        doubles_(make_grid<double>()) {}

  template <class Stream, class T, int N>
  VIEWKIT_INLINE void sample(const Stream& stream, Position first, T (&numbers)[N]) const {
    using Word = WordOf<T>;
    Word words[N];
    stream.read(first, words);
    if constexpr (is_float<T>) {
      const Grid grid = sizeof(T) == 8          ? doubles_
                        : sizeof(T) == 4        ? floats_
                        : float_digits<T> == 11 ? halves_
                                                : bfloats_;
      std::make_signed_t<Word> steps[N];
      VIEWKIT_UNROLL
      for (int i = 0; i < N; ++i) {
        steps[i] = grid.first + multiply_high(words[i], static_cast<Word>(grid.count));
      }
      from_counts(steps, grid.exponent, numbers);
    } else {
      const auto lowest = static_cast<Word>(low_.ceiling(0));
      const auto last = static_cast<Word>(high_.ceiling(0) - lowest - 1);
      VIEWKIT_UNROLL
      for (int i = 0; i < N; ++i) {
        numbers[i] = static_cast<T>(lowest + up_to(last, words[i], stream, first + i));
      }
    }
  }

  template <class T>
  VIEWKIT_FUNCTION const char* problem() const {
    constexpr const char* empty = "uniform's [low, high) holds no value of the element type";
    constexpr const char* wide = "uniform's [low, high) reaches outside the element type's range";
    if constexpr (is_float<T>) {
      if (larger_log2() > lesser(FloatFormat<T>::max_exponent, 1024)) return wide;
      const Grid grid = make_grid<T>();
      if (grid.count <= 0) return empty;
      const bool from_minus_infinity = larger_log2() == FloatFormat<T>::max_exponent &&
                                       grid.first == -(Index{1} << float_digits<T>);
      return from_minus_infinity ? wide : nullptr;
    } else {
      constexpr int digits = bit_count<T> - is_signed_integer<T>;
      if (larger_log2() > digits) return wide;
      const auto below_zero = [](const ExactNumber& x) { return x.negative && x.ceiling(0) != 0; };
      if (below_zero(low_) && !is_signed_integer<T>) return wide;
      if (below_zero(low_) != below_zero(high_)) return below_zero(low_) ? nullptr : empty;
      return low_.ceiling(0) < high_.ceiling(0) ? nullptr : empty;
    }
  }

 private:
  /// The numbers (first + i) × 2^exponent for i in [0, count).
  struct Grid {
    Index first;
    Index count;
    int exponent;
  };

  VIEWKIT_FUNCTION int larger_log2() const {
    return greater(low_.ceiling_log2(), high_.ceiling_log2());
  }

  template <class T>
  VIEWKIT_FUNCTION Grid make_grid() const {
    const int exponent = greater(larger_log2() - float_digits<T>, FloatFormat<T>::min_exponent);
    const auto first = static_cast<Index>(low_.ceiling(exponent));
    return {first, static_cast<Index>(high_.ceiling(exponent)) - first, exponent};
  }

  /// One of 0 ... last without bias: a word that would favour some results is drawn again. Up to
  /// 64 bits this is Lemire's multiplication, which seldom needs that.
  template <class Word>
  VIEWKIT_INLINE static Word up_to(Word last, Word word, const RandomStream& stream,
                                   Position position) {
    const Word count = last + 1;
    if (count == 0) return word;
    for (std::uint32_t draw = 1;; word = stream.word<Word>(position, draw++)) {
      if constexpr (sizeof(Word) == 16) {
        const Word candidate = last == 0 ? 0 : word >> (128 - bit_width(last));
        if (candidate <= last) return candidate;
      } else {
        const Word low = word * count;
        if (low >= count || low >= -count % count) return multiply_high(word, count);
      }
    }
  }

  ExactNumber low_;
  ExactNumber high_;
  Grid bfloats_;
  Grid halves_;
  Grid floats_;
  Grid doubles_;
};

/// Positions 2i and 2i + 1 are the two results of one Box-Muller transform. The mean and the
/// deviation are applied in 64-bit fixed point.
class Normal {
 public:
  static constexpr Purpose purpose = Purpose::normal;

  VIEWKIT_FUNCTION Normal(const ExactNumber& mean, const ExactNumber& deviation)
      : exponent_(greater(mean.ceiling_log2(), deviation.ceiling_log2() + 4) - 61),
        mean_(static_cast<Index>(mean.ceiling(exponent_))),
        reach_(static_cast<Index>(deviation.ceiling(exponent_ - 4))),
        negative_deviation_(deviation.negative) {}

  template <class T, int N>
  VIEWKIT_INLINE void sample(const RandomStream& stream, Position first, T (&numbers)[N]) const {
    static_assert(is_float<T>, "viewkit::fill: `normal` needs floating-point elements");
    using Word = WordOf<T>;
    Word words[N == 1 ? 2 : N];
    stream.read(first - first % 2, words);
    Index units[N];
    VIEWKIT_UNROLL
    for (int i = 0; i < N; i += 2) {
      const NormalPair<Word> pair = box_muller(words[i], words[i + 1]);
      const Index even = in_units(pair.magnitudes[0], pair.negative[0]);
      const Index odd = in_units(pair.magnitudes[1], pair.negative[1]);
      units[i] = N == 1 && first % 2 == 1 ? odd : even;
      if constexpr (N > 1) units[i + 1] = odd;
    }
    from_counts(units, exponent_, numbers);
  }

  template <class T>
  VIEWKIT_FUNCTION const char* problem() const {
    if (negative_deviation_) return "normal's deviation is negative";
    const auto bound = ExactNumber::of(greater(mean_, -mean_) + reach_ - reach_ / 4);
    const bool fits = bound.ceiling_log2() + exponent_ < FloatFormat<T>::max_exponent;
    return fits ? nullptr : "normal's values would reach outside the element type's range";
  }

  /// `sample` for the magnitudes of NormalPairs that a SIMD kernel has made. A sign is 0 or ~0.
  template <class T, int N, class Word = WordOf<T>>
  VIEWKIT_INLINE void scale(const Word (&magnitudes)[N], const Word (&signs)[N],
                            T (&numbers)[N]) const {
    Index units[N];
    for (int i = 0; i < N; ++i) {
      const Index sign = static_cast<std::make_signed_t<Word>>(signs[i]);
      units[i] = mean_ + ((distance_of(magnitudes[i]) ^ sign) - sign);  // No branch to mispredict.
    }
    from_counts(units, exponent_, numbers);
  }

 private:
  template <class Word>
  VIEWKIT_INLINE Index distance_of(Word magnitude) const {
    const auto reach = static_cast<std::uint64_t>(reach_);
    std::uint64_t product = multiply_high(magnitude, static_cast<Word>(reach));
    if constexpr (sizeof(Word) == 4) product += magnitude * (reach >> 32);
    return static_cast<Index>(product);
  }

  template <class Word>
  VIEWKIT_INLINE Index in_units(Word magnitude, bool negative) const {
    const Index distance = distance_of(magnitude);
    return negative ? mean_ - distance : mean_ + distance;
  }

  int exponent_;  // The next two count units of 2^exponent_.
  Index mean_;
  Index reach_;  // 16 deviations; no value is further from the mean than 9.5.
  bool negative_deviation_;
};

struct RandomBits {
  static constexpr Purpose purpose = Purpose::bits;
  static constexpr int max_entropy_reduction = 255;

  int begin_bit;
  int end_bit;
  int entropy_reduction;

  template <class T, int N>
  VIEWKIT_INLINE void sample(const RandomStream& stream, Position first, T (&numbers)[N]) const {
    using Word = WordOf<T>;
    const auto below = [](int bit) {
      return bit < bit_count<Word> ? ~(~Word{0} << bit) : ~Word{0};
    };
    const Word range = below(lesser(end_bit, bit_count<T>)) & ~below(begin_bit);
    Word kept[N];
    for (Word& word : kept) word = entropy_reduction < 0 ? 0 : range;
    for (int draw = 0; draw <= entropy_reduction; ++draw) {
      Word words[N];
      stream.read(first, words, draw);
      VIEWKIT_UNROLL
      for (int i = 0; i < N; ++i) kept[i] &= words[i];
    }
    VIEWKIT_UNROLL
    for (int i = 0; i < N; ++i) {
      auto bits = static_cast<BitsOf<T>>(kept[i]);
      if constexpr (is_float<T>) {  // A NaN loses the top bit of its exponent.
        using Format = FloatFormat<T>;
        if ((bits & (Format::sign - 1)) > Format::infinity) bits ^= Format::sign >> 1;
      }
      numbers[i] = bit_cast<T>(bits);
    }
  }

  template <class T>
  VIEWKIT_FUNCTION const char* problem() const {
    if (begin_bit < 0 || begin_bit > end_bit) return "random_bits needs 0 <= begin_bit <= end_bit";
    const bool known = entropy_reduction >= -1 && entropy_reduction <= max_entropy_reduction;
    return known ? nullptr : "random_bits needs an entropy_reduction from -1 to 255";
  }
};

struct RandomSign {
  static constexpr Purpose purpose = Purpose::sign;

  template <class T, int N>
  VIEWKIT_INLINE void sample(const RandomStream& stream, Position first, T (&numbers)[N]) const {
    static_assert(is_float<T> || is_signed_integer<T>,
                  "viewkit::fill: `random_sign` needs signed elements");
    std::uint32_t words[N];
    stream.read(first, words);
    VIEWKIT_UNROLL
    for (int i = 0; i < N; ++i) numbers[i] = convert<T>(words[i] >> 31 != 0 ? -1 : 1);
  }

  template <class T>
  VIEWKIT_FUNCTION const char* problem() const {
    return nullptr;
  }
};

}  // namespace viewkit::detail
