// The kernels that make runs of random reals. Philox and Box-Muller run on LaneWords, and the
// compiler vectorises the loops around them.
#pragma once

#include <viewkit/detail/random/cpu_samplers.hpp>

#include "cpu/random/lane_words.hpp"

namespace viewkit::detail::cpu {
namespace {

/// In place of `Simd`, for a CPU whose scalar multiplications are as fast.
struct NoLanes;

/// A RandomStream with a lane for each of Philox's blocks.
template <class Simd>
struct LaneStream : RandomStream {
  template <class Word>
  VIEWKIT_INLINE void read(Position first, Word (&words)[sample_step]) const {
    using Vector = LaneWords<Simd, std::uint32_t, 2>;
    constexpr int blocks = sizeof words / 16;
    const Position first_block = first / (16 / sizeof(Word));
    std::uint32_t steps[blocks], made[4][blocks], in_order[blocks][4];
    for (int i = 0; i < blocks; ++i) steps[i] = i;
    for (int i = 0; i < blocks; i += Vector::lanes) {
      const Vector step = Vector::load(steps + i), low = step + std::uint32_t(first_block);
      const Vector high = std::uint32_t(first_block >> 32) - (low < step);  // True is -1.
      Vector x[4] = {low, high, member, last_of_counter(/*draw=*/0)};
      philox(x, seed);
      VIEWKIT_IN_REGISTERS
      for (int k = 0; k < 4; ++k) x[k].store(made[k] + i);
    }
    for (int i = 0; i < blocks; ++i) {
      for (int k = 0; k < 4; ++k) in_order[i][k] = made[k][i];
    }
    std::memcpy(words, in_order, sizeof words);
  }
};

template <class Simd, class Real>
VIEWKIT_INLINE void sample(const Uniform& uniform, const LaneStream<Simd>& stream, Position first,
                           Real (&numbers)[sample_step]) {
  uniform.sample(stream, first, numbers);
}

template <class Simd, class Real>
VIEWKIT_INLINE void sample(const Normal& normal, const LaneStream<Simd>& stream, Position first,
                           Real (&numbers)[sample_step]) {
  using Word = WordOf<Real>;
  using Vector = LaneWords<Simd, Word, 4>;
  constexpr int pairs = sample_step / 2;
  // The first index is the place in a pair.
  Word words[sample_step], signs[sample_step], pair_words[2][pairs], pair_signs[2][pairs];
  stream.read(first, words);
  for (int i = 0; i < pairs; ++i) {
    for (int place = 0; place < 2; ++place) pair_words[place][i] = words[2 * i + place];
  }
  for (int i = 0; i < pairs; i += Vector::lanes) {
    const auto pair = box_muller(Vector::load(pair_words[0] + i), Vector::load(pair_words[1] + i));
    VIEWKIT_IN_REGISTERS
    for (int place = 0; place < 2; ++place) {
      pair.magnitudes[place].store(pair_words[place] + i);
      pair.negative[place].store(pair_signs[place] + i);
    }
  }
  for (int i = 0; i < pairs; ++i) {
    for (int place = 0; place < 2; ++place) {
      words[2 * i + place] = pair_words[place][i];
      signs[2 * i + place] = pair_signs[place][i];
    }
  }
  normal.scale(words, signs, numbers);
}

template <class Simd, class Distribution, class Real>
[[gnu::flatten]] void sample_run(const Distribution& given, const RandomStream& given_stream,
                                 Position first, Index count, Real* numbers) {
  const Distribution distribution = given;  // Local copies, so that stores cannot alias them.
  const RandomStream stream = given_stream;
  Index i = 0;
  for (; count - i > sample_step / 8; i += sample_step) {
    Real made[sample_step];
    if constexpr (std::is_same_v<Simd, NoLanes>) {
      distribution.sample(stream, first + i, made);
    } else {
      sample(distribution, LaneStream<Simd>{stream}, first + i, made);
    }
    std::memcpy(numbers + i, made, sizeof made);
  }
  for (; i < count; i += group_size) {
    Real made[group_size];
    distribution.sample(stream, first + i, made);
    std::memcpy(numbers + i, made, sizeof made);
  }
}

template <class Simd, class... Reals>
constexpr Samplers filled(SamplersOf<Reals...>) {
  return {{sample_run<Simd, Uniform, Reals>}..., {sample_run<Simd, Normal, Reals>}...};
}

template <class Simd>
inline constexpr Samplers samplers_for = filled<Simd>(Samplers());

}  // namespace
}  // namespace viewkit::detail::cpu
