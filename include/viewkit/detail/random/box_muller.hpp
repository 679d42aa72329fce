// Normal deviates from random words, in fixed-point arithmetic so that every machine and compiler
// agrees on them. A Word of w bits stands for the fraction Word / 2^w unless a comment says more.
// It may also be a SIMD vector of such words (src/cpu/random/lane_words.hpp). Needs no Kokkos.
#pragma once

#include <viewkit/detail/random/exact_number.hpp>

namespace viewkit::detail {

/// The type of one lane of a Word.
template <class Word>
using LaneOf = std::conditional_t<bit_count<Word> == 32, std::uint32_t, std::uint64_t>;

/// A 64-bit fraction cut to a Word.
template <class Word>
VIEWKIT_INLINE constexpr LaneOf<Word> fraction(std::uint64_t bits) {
  return static_cast<LaneOf<Word>>(bits >> (64 - bit_count<Word>));
}

template <class Word>
VIEWKIT_INLINE Word chosen(bool condition, Word yes, Word no) {
  return condition ? yes : no;
}

/// -ln(x) / 128, for x > 0.
template <class Word>
VIEWKIT_INLINE Word negative_log(Word x) {
  constexpr std::uint64_t logs[] = {// ln(1 + 2^-k)
                                    0xB17217F7D1CF79AB, 0x67CC8FB2FE612FCA, 0x391FEF8F35344358,
                                    0x1E27076E2AF2E5E9, 0x0F85186008B15330, 0x07E0A6C39E0CC013,
                                    0x03F815161F807C79, 0x01FE02A6B106788F, 0x00FF805515885E02};
  const auto doublings = bit_count<Word> - bit_width(x);
  x = x << doublings;

  // Factors of 1 + 2^-k bring x from [1/2, 1) to within 2^-8 of 1, where the series is short.
  Word sum = 0;
  VIEWKIT_UNROLL
  for (int k = 1; k <= 8; ++k) add_unless_overflow(x, x >> k, sum, Word{fraction<Word>(logs[k])});
  const Word t = -x;
  Word series = 0;  // t/2 + t^2/3 + ...
  VIEWKIT_UNROLL
  for (int k = bit_count<Word> / 8; k >= 2; --k)
    series = multiply_high(t, ~LaneOf<Word>{0} / k + series);
  sum = sum + t + multiply_high(t, series);
  return (sum >> 7) + doublings * (fraction<Word>(logs[0]) >> 7);
}

/// For x < 1/2.
template <class Word>
VIEWKIT_INLINE Word square_root(Word x) {
  constexpr int w = bit_count<Word>;
  const auto halvings = (w - bit_width(x | 1)) >> 1;
  x = x << (halvings << 1);

  // Newton's iteration for y = 1 / (4 sqrt(x)), from a line that is within 9% of it on [1/4, 1).
  Word y = fraction<Word>(0x8880ULL << 48) - multiply_high(x, fraction<Word>(0x4E00ULL << 48));
  VIEWKIT_UNROLL
  for (int i = 0; i < (w == 32 ? 4 : 5); ++i) {
    const Word quarter = multiply_high(multiply_high(x, y) << 2, y);  // 1/4 once y is right.
    y = y + (y >> 1) - (multiply_high(y, quarter) << 1);
  }
  return multiply_high(x, y) << 1 >> halvings << 1;
}

/// x^2/(n(n+1)) - x^4/(n(n+1)(n+2)(n+3)) + ...: 1 - cos(x) for n = 1, 1 - sin(x)/x for n = 2.
template <int N, class Word>
VIEWKIT_INLINE Word taylor_tail(Word x_squared) {
  constexpr int last = N + (bit_count<Word> == 32 ? 8 : 16);
  Word tail = 0;
  VIEWKIT_UNROLL
  for (int n = last; n >= N; n -= 2) {
    const Word ratio = multiply_high(x_squared, ~LaneOf<Word>{0} / (n * (n + 1)));
    // The first product is with ~0, and so needs no multiplier.
    tail = n == last ? greater(ratio, Word{1}) - 1 : multiply_high(ratio, ~tail);
  }
  return tail;
}

/// Two independent standard normal deviates, divided by 16.
template <class Word>
struct NormalPair {
  Word magnitudes[2];
  decltype(Word() != Word()) negative[2];
};

/// The Box-Muller transform. The top three bits of `angle_word` choose the signs and the octant.
template <class Word>
VIEWKIT_INLINE NormalPair<Word> box_muller(Word radius_word, Word angle_word) {
  constexpr std::uint64_t quarter_pi = 0xC90FDAA22168C234;
  const Word radius = square_root(negative_log<Word>(radius_word | 1));
  const Word angle = multiply_high(angle_word << 3, fraction<Word>(quarter_pi));
  const Word squared = multiply_high(angle, angle);
  const Word x = multiply_high(radius, ~taylor_tail<1>(squared));
  const Word y = multiply_high(radius, multiply_high(angle, ~taylor_tail<2>(squared)));
  using Count = decltype(bit_width(angle_word));  // An int, or a vector.
  const auto octant = static_cast<Count>(angle_word >> (bit_count<Word> - 3));
  const auto swap = (octant & 1) != 0;
  return {{chosen(swap, y, x), chosen(swap, x, y)}, {(octant & 4) != 0, (octant & 2) != 0}};
}

}  // namespace viewkit::detail
