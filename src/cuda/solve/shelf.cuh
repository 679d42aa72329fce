// A block's matrices in shared memory, and their way there and back.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/solve/plan.hpp"

namespace viewkit::detail::cuda {

template <class T>
using SharedMatrix = Matrix<T, int>;

template <class T>
__device__ __forceinline__ T* shared_at(int offset) {
  extern __shared__ __align__(16) char shelved[];
  return reinterpret_cast<T*>(shelved + offset);
}

template <class T>
__device__ __forceinline__ SharedMatrix<T> matrix_on(const Shelf& shelf, int problem) {
  return {shared_at<T>(shelf.offset) + problem * shelf.step, shelf.rows, shelf.columns, shelf.pitch,
          1};
}

/// What a block moves of one argument: its problems, and columns up to `room` past the first, or
/// past the diagonal.
template <class T>
struct Cargo {
  const Shelf& shelf;
  T* global;
  int problems;
  int room;

  /// Starts the copies. await_copies ends them.
  __device__ __forceinline__ void load() const {
    const std::uint32_t shared = shared_address(shared_at<T>(shelf.offset));
    for_each([&](const Place& at) {
      copy_async<sizeof(T), false>(shared + at.shared * sizeof(T), global + at.global);
    });
    commit_copies();
  }

  __device__ __forceinline__ void store() const {
    const T* const shared = shared_at<T>(shelf.offset);
    for_each([&](const Place& at) { global[at.global] = shared[at.shared]; });
  }

 private:
  template <class Visit>
  __device__ __forceinline__ void for_each(const Visit& visit) const {
    const Transfer& plan = shelf.transfer;
    const Place leap = Place().moved(plan.steps[2], plan.layers);
    const int starts = plan.inner.value * plan.middle.value * plan.layers;
#pragma unroll 1
    for (int start = threadIdx.x; start < starts; start += blockDim.x) {
      int z = start;
      const int x = plan.inner.divide(z);
      const int y = plan.middle.divide(z);
      Place at{0, 0, problems - 1, room};
      at = at.moved(plan.steps[0], x).moved(plan.steps[1], y).moved(plan.steps[2], z);
#pragma unroll 1
      for (; z < plan.outer; z += 2 * plan.layers) {  // Two at a time, to overlap their latencies.
        const Place next = at.moved(leap, 1);
        if (at.exists()) visit(at);
        if (z + plan.layers < plan.outer && next.exists()) visit(next);
        at = next.moved(leap, 1);
      }
    }
  }
};

}  // namespace viewkit::detail::cuda
