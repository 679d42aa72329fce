// Integer primitives for host and device. Needs no Kokkos.
#pragma once

#include <cstdint>
#include <cstring>

#include <viewkit/detail/core/macros.hpp>

namespace viewkit::detail {

using Int128 = __int128_t;
using Uint128 = __uint128_t;

template <class To, class From>
VIEWKIT_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

/// The number of bits up to the highest one that is set.
template <class Word>
VIEWKIT_INLINE int bit_width(Word word) {
  const auto low = static_cast<std::uint64_t>(word);
  if constexpr (sizeof(Word) == 16) {
    const auto high = static_cast<std::uint64_t>(word >> 64);
    return high != 0 ? 64 + bit_width(high) : bit_width(low);
  } else {
#ifdef __CUDA_ARCH__
    return sizeof(Word) == 8 ? 64 - __clzll(low) : 32 - __clz(static_cast<int>(low));
#else
    return low == 0 ? 0 : 64 - __builtin_clzll(low);
#endif
  }
}

/// The upper half of the double-width product.
VIEWKIT_INLINE std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}
VIEWKIT_INLINE std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return static_cast<std::uint64_t>(Uint128{a} * b >> 64);
#endif
}

}  // namespace viewkit::detail
