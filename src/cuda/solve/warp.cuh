// What the lanes of a warp do together.
#pragma once

#include <climits>

#include <viewkit/detail/solve/arithmetic.hpp>

namespace viewkit::detail::cuda {

inline constexpr unsigned all_lanes = ~0U;

/// Over the whole warp, or over each half. The whole warp makes the call.
template <int lanes>
__device__ __forceinline__ unsigned greatest_among(unsigned value) {
  if constexpr (lanes == 32) {
    return __reduce_max_sync(all_lanes, value);
  } else {
    const bool is_upper = (threadIdx.x & 16) != 0;
    const unsigned lower = __reduce_max_sync(all_lanes, is_upper ? 0 : value);
    const unsigned upper = __reduce_max_sync(all_lanes, is_upper ? value : 0);
    return is_upper ? upper : lower;
  }
}

/// Joins the lanes' offers, a word at a time.
template <int lanes, class Real>
__device__ __forceinline__ solve::Heaviest<Real> heaviest_among(const solve::Heaviest<Real>& own) {
  BitsOf<Real> weight = 0;
  bool is_level = true;
#pragma unroll
  for (int shift = 8 * sizeof(Real) - 32; shift >= 0; shift -= 32) {
    const auto word = static_cast<unsigned>(own.weight >> shift);
    const unsigned greatest = greatest_among<lanes>(is_level ? word : 0);
    is_level = is_level && word == greatest;
    weight |= BitsOf<Real>{greatest} << shift;
  }
  return {weight, static_cast<int>(~greatest_among<lanes>(is_level ? ~unsigned(own.place) : 0))};
}

template <int lanes, class T>
__device__ __forceinline__ T from_lane(const T& value, int lane) {
  if constexpr (is_complex<T>) {
    return {from_lane<lanes>(value.re, lane), from_lane<lanes>(value.im, lane)};
  } else {
    return __shfl_sync(all_lanes, value, lane, lanes);
  }
}

/// A warp as a crew of detail/core/crew.hpp, for least squares, which needs no `survey`.
struct WarpCrew {
  static constexpr bool is_solo = false;

  int lane;

  __device__ __forceinline__ int size() const { return 32; }
  __device__ __forceinline__ void sync() const { __syncwarp(); }

  template <class Body>
  __device__ __forceinline__ void for_each(int count, const Body& body) const {
#pragma unroll 1
    for (int i = lane; i < count; i += 32) body(i);
  }
  template <class Body>
  __device__ __forceinline__ void once(const Body& body) const {
    if (lane == 0) body();
  }
  template <class Value, class Body>
  __device__ __forceinline__ Value reduce(int count, const Body& body) const {
    Value own;
    for_each(count, [&](int i) { body(i, own); });
    sync();
    return heaviest_among<32>(own);
  }
};

}  // namespace viewkit::detail::cuda
