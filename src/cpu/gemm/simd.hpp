// The kernels of kernels.hpp are written once over a `Simd` type that has
//
//   Real, Pack, lanes        the element, a register of them with operator*, and its length
//   broadcast(x)             x in every lane
//   multiply_add(a, b, c)    a b + c
//   square_root(v)           correctly rounded
//   load(p), store(p, v)     a whole vector, at any alignment
//                            Where the CPU converts it, both take a Float16 too.
//   load(p, n), store(p, v, n)    the first n lanes, 0 < n <= lanes; the others load as zeros
//   zip(a, b)                turns a, b into a0 b0 a1 b1 ..., the first half of that in a
//
// `Simd` must be in an unnamed namespace, which keeps them private to its file.
#pragma once

#include <limits>
#include <utility>

#include <viewkit/detail/core/macros.hpp>

// An array of vectors stays in registers only if every loop over it is unrolled.
#define VIEWKIT_IN_REGISTERS _Pragma("GCC unroll 16")

namespace viewkit::detail::cpu {

/// vector::with_one_nan in every lane.
template <class Simd, class Pack>
VIEWKIT_INLINE Pack with_one_nan(Pack x) {
  constexpr auto nan = std::numeric_limits<typename Simd::Real>::quiet_NaN();
  return x == x ? x : Simd::broadcast(nan);  // NOLINT(misc-redundant-expression)
}

template <int even, int odd, class Pack, std::size_t... lane>
VIEWKIT_INLINE Pack with_parts(Pack x, std::index_sequence<lane...>) {
  return Pack{x[lane / 2 * 2 + (lane % 2 == 0 ? even : odd)]...};
}

/// Rearranges each complex number of a vector. Part 0 is its real part, so <1, 0> swaps the two.
template <int even, int odd, class Pack>
VIEWKIT_INLINE Pack with_parts(Pack x) {
  return with_parts<even, odd>(x, std::make_index_sequence<sizeof(x) / sizeof(x[0])>());
}

template <class Pack, std::size_t... lane>
VIEWKIT_INLINE Pack blended(Pack even, Pack odd, std::index_sequence<lane...>) {
  constexpr decltype(even < odd) is_odd{lane % 2 ...};
  return is_odd != 0 ? odd : even;
}

/// One complex number in all pairs of lanes.
template <class Simd>
VIEWKIT_INLINE auto broadcast_pair(typename Simd::Real even, typename Simd::Real odd) {
  return blended(Simd::broadcast(even), Simd::broadcast(odd),
                 std::make_index_sequence<Simd::lanes>());
}

}  // namespace viewkit::detail::cpu
