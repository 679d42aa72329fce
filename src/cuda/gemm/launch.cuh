// Plans and launches the tuned GEMM from a type's table of kernels.
#pragma once

#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/gemm/gemm.hpp"
#include "cuda/gemm/kernels.cuh"
#include "cuda/gemm/planner.hpp"

namespace viewkit::detail::cuda {

/// A row of a tuning table.
template <class Tile>
TileKernel tile_kernel(TileCosts costs) {
  return {reinterpret_cast<const void*>(multiply_tiles<Tile>),
          Tile::rows,
          Tile::columns,
          Tile::depth,
          Tile::threads,
          sizeof(typename Tile::Shared),
          sizeof(typename Tile::T),
          costs};
}

template <class T>
void launch_gemm(const GemmProblem<T>& problem, const GemmPlan& plan, void* workspace,
                 cudaStream_t stream) {
  const TileKernel& kernel = *plan.kernel;
  const Schedule& schedule = plan.schedule;
  T* const partials = static_cast<T*>(workspace);
  const auto multiply = reinterpret_cast<void (*)(GemmProblem<T>, Schedule, T*)>(kernel.entry);
  multiply<<<schedule.blocks(), kernel.threads, kernel.shared_bytes, stream>>>(problem, schedule,
                                                                               partials);

  if (schedule.sliced_tiles() > 0) {
    int sharers = 1;  // Of one packet's slices.
    while (sharers < 64 && sharers * 8 < schedule.slices) sharers *= 2;
    const dim3 threads(add_slices_threads / sharers, sharers);
    const dim3 blocks(divide_up(kernel.rows * kernel.columns / packet_size<T>, threads.x),
                      schedule.sliced_tiles());
    add_slices<<<blocks, threads, 0, stream>>>(problem, schedule, partials, kernel.rows,
                                               kernel.columns);
  }
  check_cuda("viewkit::gemm", cudaGetLastError());
}

}  // namespace viewkit::detail::cuda
