// Many unsigned words in SIMD vectors, with the operations that Philox and Box-Muller need. Both
// are long chains of dependent steps, so several vectors go through each step together.
//
// `Simd` has a `Pack` of 64-bit words, and multiply_low_halves(a, b), which gives the whole product
// of their lower 32 bits.
#pragma once

#include <viewkit/detail/random/philox.hpp>

#include "cpu/reduce/simd.hpp"

namespace viewkit::detail::cpu {
namespace {

template <class Simd, class Word, int vectors>
class LaneWords {
  using Pack = typename Simd::Pack;
  static constexpr int width = sizeof(Pack) / sizeof(Word);
  using Words = Lanes<Word, width>;
  using X = const LaneWords&;

 public:
  static constexpr int lanes = vectors * width;

  LaneWords() = default;
  VIEWKIT_INLINE LaneWords(Word word) : LaneWords(each([&] { return Words{} + word; })) {}

  VIEWKIT_INLINE static LaneWords load(const Word* from) {
    return each([&] { return cpu::load<Word, width>(std::exchange(from, from + width)); });
  }
  VIEWKIT_INLINE void store(Word* to) const {
    VIEWKIT_IN_REGISTERS
    for (int v = 0; v < vectors; ++v) std::memcpy(to + v * width, &at_[v], sizeof(Words));
  }

#define VIEWKIT_IN_EACH_LANE(op)                                       \
  VIEWKIT_INLINE friend LaneWords operator op(X a, X b) {              \
    return each([](Words u, Words v) { return Words(u op v); }, a, b); \
  }
  VIEWKIT_IN_EACH_LANE(+)
  VIEWKIT_IN_EACH_LANE(-)
  VIEWKIT_IN_EACH_LANE(*)
  VIEWKIT_IN_EACH_LANE(&)
  VIEWKIT_IN_EACH_LANE(|)
  VIEWKIT_IN_EACH_LANE(^)
  VIEWKIT_IN_EACH_LANE(<<)
  VIEWKIT_IN_EACH_LANE(>>)
  // A comparison sets all bits of a lane in which it holds.
  VIEWKIT_IN_EACH_LANE(!=)
  VIEWKIT_IN_EACH_LANE(<)
#undef VIEWKIT_IN_EACH_LANE
  VIEWKIT_INLINE LaneWords operator-() const { return 0 - *this; }
  VIEWKIT_INLINE LaneWords operator~() const { return *this ^ ~Word{0}; }

  VIEWKIT_INLINE friend LaneWords chosen(X condition, X yes, X no) {
    return (condition & yes) | (~condition & no);
  }
  VIEWKIT_INLINE friend LaneWords greater(X a, X b) { return each(larger, a, b); }

  VIEWKIT_INLINE friend void add_unless_overflow(LaneWords& x, X step, LaneWords& sum, X weight) {
    const auto add = [](Words to, Words term, Words u, Words v) {
      return v <= ~u ? to + term : to;
    };
    sum = each(add, sum, weight, x, step);
    x = each(add, x, step, x, step);
  }

  VIEWKIT_INLINE friend LaneWords bit_width(X x) { return each(bit_widths, x); }
  VIEWKIT_INLINE friend LaneWords multiply_high(X a, X b) { return each(high_products, a, b); }
  VIEWKIT_INLINE friend WideProduct<LaneWords> multiply_wide(X a, X b) {
    return {multiply_high(a, b), a * b};
  }

 private:
  template <class Operation, class... Operands>
  VIEWKIT_INLINE static LaneWords each(const Operation& operation, const Operands&... operands) {
    LaneWords result;
    VIEWKIT_IN_REGISTERS
    for (int v = 0; v < vectors; ++v) result.at_[v] = operation(operands.at_[v]...);
    return result;
  }

  /// By bisection.
  static Words bit_widths(Words rest) {
    Words found = {};
    VIEWKIT_IN_REGISTERS
    for (int round = __builtin_ctz(bit_count<Word>) - 1; round >= 0; --round) {
      const Words upper = rest >> (1 << round);
      found = upper != 0 ? found + (1U << round) : found;
      rest = upper != 0 ? upper : rest;
    }
    return found + rest;
  }

  static Words high_products(Words a, Words b) {
    constexpr std::uint64_t low_half = 0xffffffff;
    const auto u = Pack(a), v = Pack(b);
    const Pack lows = Simd::multiply_low_halves(u, v);
    const Pack highs = Simd::multiply_low_halves(u >> 32, v >> 32);
    if constexpr (sizeof(Word) == 4) {
      return Words(lows >> 32 | (highs & ~low_half));
    } else {
      const Pack first = Simd::multiply_low_halves(u >> 32, v) + (lows >> 32);
      const Pack second = Simd::multiply_low_halves(u, v >> 32) + (first & low_half);
      return highs + (first >> 32) + (second >> 32);
    }
  }

  Words at_[vectors];
};

}  // namespace
}  // namespace viewkit::detail::cpu

namespace viewkit::detail {

template <class Simd, class Word, int vectors>
inline constexpr int bit_count<cpu::LaneWords<Simd, Word, vectors>> = bit_count<Word>;

}  // namespace viewkit::detail
