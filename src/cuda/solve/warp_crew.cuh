// A few lanes of a warp as a crew of detail/core/crew.hpp.
#pragma once

#include <viewkit/detail/solve/crew.hpp>

namespace viewkit::detail::cuda {

/// An aligned run of lanes, whose number is a power of two.
class WarpCrew {
 public:
  static constexpr bool is_solo = false;

  __device__ __forceinline__ explicit WarpCrew(int lanes)
      : size_(lanes), rank_(threadIdx.x & (lanes - 1)), mask_(mask_of_run(lanes)) {}

  __device__ __forceinline__ int size() const { return size_; }
  __device__ __forceinline__ int span() const { return size_; }
  __device__ __forceinline__ int rank() const { return rank_; }
  __device__ __forceinline__ void sync() const { sync_lanes(mask_); }

  template <class Body>
  __device__ __forceinline__ void for_each(int count, const Body& body) const {
#pragma unroll 1
    for (int i = rank_; i < count; i += size_) body(i);
  }
  template <class Body>
  __device__ __forceinline__ void once(const Body& body) const {
    if (rank_ == 0) body();
  }
  template <class Best, class Body>
  __device__ __forceinline__ Best reduce(int count, const Body& body) const {
    Best own;
    for_each(count, [&](int i) { body(i, own); });
    sync();
    return solve::heaviest_among(size_, own, mask_);
  }
  template <class Best, class Body>
  __device__ __forceinline__ Best reduce_in_thread(int count, const Body& body) const {
    return OneThread().reduce<Best>(count, body);
  }

 private:
  int size_;
  int rank_;
  unsigned mask_;
};

}  // namespace viewkit::detail::cuda
