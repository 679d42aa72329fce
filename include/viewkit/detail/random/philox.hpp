// Where random bits come from, and which of them belong to which position. Users pin generated
// values in their tests, so nothing here may ever change a result. Needs no Kokkos.
#pragma once

#include <cstdint>

#include <viewkit/detail/random/exact_number.hpp>

namespace viewkit::detail {

using Position = std::uint64_t;

/// Generators make the values of this many positions at a time, or of one.
inline constexpr int group_size = 4;

/// The keys of all rounds. As a kernel argument they are in constant memory, whereas from the seed
/// a kernel would recompute them for every block.
struct PhiloxKey {
  static constexpr int rounds = 10;

  std::uint32_t of_round[rounds][2] = {};

  PhiloxKey() = default;
  VIEWKIT_INLINE constexpr PhiloxKey(std::uint64_t seed) {
    VIEWKIT_UNROLL
    for (int round = 0; round < rounds; ++round) {
      of_round[round][0] = static_cast<std::uint32_t>(seed) + round * 0x9E3779B9U;
      of_round[round][1] = static_cast<std::uint32_t>(seed >> 32) + round * 0xBB67AE85U;
    }
  }
};

template <class Word>
struct WideProduct {
  Word high;
  Word low;
};

VIEWKIT_INLINE WideProduct<std::uint32_t> multiply_wide(std::uint32_t a, std::uint32_t b) {
  const std::uint64_t product = std::uint64_t{a} * b;
  return {static_cast<std::uint32_t>(product >> 32), static_cast<std::uint32_t>(product)};
}

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11): turns a counter into 128 random bits. A
/// Word has 32 bits, or is a SIMD vector of such words.
template <class Word>
VIEWKIT_INLINE void philox(Word (&x)[4], const PhiloxKey& key) {
  VIEWKIT_UNROLL
  for (int round = 0; round < PhiloxKey::rounds; ++round) {
    const WideProduct<Word> product0 = multiply_wide(0xD2511F53, x[0]);
    const WideProduct<Word> product1 = multiply_wide(0xCD9E8D57, x[2]);
    x[0] = product1.high ^ x[1] ^ key.of_round[round][0];
    x[1] = product1.low;
    x[2] = product0.high ^ x[3] ^ key.of_round[round][1];
    x[3] = product0.low;
  }
}

/// Keeps generators that were given the same seed independent of each other.
enum class Purpose : std::uint32_t { bits, uniform, normal, sign, zeros, segments };

/// The random word that one number is made from: 32, 64 or 128 bits.
template <class T>
using WordOf = std::conditional_t<sizeof(T) <= 4, std::uint32_t, BitsOf<T>>;

/// An endless row of random words, one for each position. Philox's key is the seed, and its counter
/// is (block, block >> 32, member, purpose << 24 | draw). A block holds the words of four, two or
/// one consecutive positions, low bits first.
struct RandomStream {
  PhiloxKey seed;
  Purpose purpose;
  std::uint32_t member;  ///< Which innermost member of the element.

  VIEWKIT_INLINE std::uint32_t last_of_counter(std::uint32_t draw) const {
    return static_cast<std::uint32_t>(purpose) << 24 | draw;
  }

  /// The words of N positions from `first`, a multiple of N. Each `draw` gives fresh ones.
  template <class Word, int N>
  VIEWKIT_INLINE void read(Position first, Word (&words)[N], std::uint32_t draw = 0) const {
    constexpr int parts = sizeof(Word) / 4;
    constexpr int per_block = 4 / parts;
    VIEWKIT_UNROLL
    for (int i = 0; i < N; i += per_block) {
      const Position block = first / per_block + i / per_block;
      std::uint32_t x[4] = {static_cast<std::uint32_t>(block),
                            static_cast<std::uint32_t>(block >> 32), member, last_of_counter(draw)};
      philox(x, seed);
      VIEWKIT_UNROLL
      for (int k = 0; k < per_block; ++k) {
        Word word = 0;
        VIEWKIT_UNROLL
        for (int part = 0; part < parts; ++part) word |= Word{x[k * parts + part]} << (32 * part);
        // Less than a block is picked by comparing, which keeps `x` in registers on a GPU.
        if (N >= per_block || k < N || first % per_block / N == static_cast<Position>(k / N)) {
          words[i + k % N] = word;
        }
      }
    }
  }

  template <class Word>
  VIEWKIT_INLINE Word word(Position position, std::uint32_t draw = 0) const {
    Word words[1];
    read(position, words, draw);
    return words[0];
  }
};

}  // namespace viewkit::detail
