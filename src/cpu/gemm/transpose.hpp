// Transposes a square of vectors in registers, or adds up the lanes of each.
//
// Wide vectors are made of blocks of 16 bytes, and moving a lane is cheapest within its block. So
// the small squares of the blocks are transposed first, and then the blocks trade places whole.
#pragma once

#include "cpu/gemm/simd.hpp"

namespace viewkit::detail::cpu {

/// A step that makes two vectors out of two. Within blocks it interleaves their lanes. Otherwise
/// the first result takes the even blocks of both, and the second the odd ones.
template <class Simd, bool within_blocks>
struct Shuffle {
  using Pack = typename Simd::Pack;
  static constexpr int lanes = Simd::lanes, block = 16 / sizeof(typename Simd::Real);

  VIEWKIT_INLINE static void apply(Pack& a, Pack& b) {
    const Pack first = result<0>(a, b, std::make_index_sequence<lanes>());
    b = result<1>(a, b, std::make_index_sequence<lanes>());
    a = first;
  }

 private:
  /// Where a lane of a result comes from, counted through a and then b.
  template <int which, int lane, int start = lane / block * block, int offset = lane % block>
  static constexpr int source =
      within_blocks ? offset % 2 * lanes + start + (which * block + offset) / 2
                    : 2 * start + which * block + offset;

  template <int which, std::size_t... lane>
  VIEWKIT_INLINE static Pack result(Pack a, Pack b, std::index_sequence<lane...>) {
    return Pack{(source<which, lane> < lanes ? a : b)[source<which, lane> % lanes]...};
  }
};

/// Each round trades one bit of the lane's number for one of the register's. If it `adds`, a pair
/// of vectors then becomes their sum.
template <class Simd, bool adds, int count, int round = 0>
VIEWKIT_INLINE void trade_bits(typename Simd::Pack (&vectors)[count]) {
  if constexpr (1 << round < Simd::lanes) {
    constexpr int block = Shuffle<Simd, true>::block;
    constexpr bool within_blocks = 1 << round < block;
    constexpr int distance = within_blocks ? block / 2 >> round : 1 << round;
    VIEWKIT_IN_REGISTERS
    for (int j = 0; j < count; ++j) {
      if ((j & distance) != 0) continue;
      typename Simd::Pack other = vectors[(j + distance) % count];
      Shuffle<Simd, within_blocks>::apply(vectors[j], other);
      if constexpr (adds) {
        vectors[j] += other;
      } else {
        vectors[j + distance] = other;
      }
    }
    trade_bits<Simd, adds, count, round + 1>(vectors);
  }
}

template <class Simd>
VIEWKIT_INLINE void transpose(typename Simd::Pack (&square)[Simd::lanes]) {
  trade_bits<Simd, false>(square);
}

/// Afterwards the pairwise total of vector j is lane j % lanes of vector j - j % lanes.
template <class Simd, int count>
VIEWKIT_INLINE void add_up_lanes(typename Simd::Pack (&vectors)[count]) {
  static_assert((count & (count - 1)) == 0);
  trade_bits<Simd, true>(vectors);
}

}  // namespace viewkit::detail::cpu
