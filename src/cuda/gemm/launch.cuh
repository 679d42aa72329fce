// Launches a plan. A type's table of kernels includes this.
#pragma once

#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/gemm/gemm.hpp"
#include "cuda/gemm/interleaved.cuh"
#include "cuda/gemm/staged.cuh"
#include "cuda/gemm/tiled.cuh"

namespace viewkit::detail::cuda {

template <class Operand, class T>
void launch_gemm(const GemmBatch<Operand, T, T>& batch, const GemmPlan& plan, void* workspace,
                 cudaStream_t stream) {
  const Kernel& kernel = *plan.kernel;
  const void* const geometry =
      std::visit([](const auto& one) -> const void* { return &one; }, plan.geometry);
  check_cuda("viewkit::gemm",
             launch_early(kernel.entry, plan.blocks, plan.threads, plan.shared_bytes, stream,
                          {&batch, geometry, &workspace}));

  const auto* const schedule = std::get_if<Schedule>(&plan.geometry);
  if (!schedule || schedule->sliced_tiles() == 0) return;
  // For long groups, narrow packets let a thread ask for more slices at once.
  const int width = schedule->group > 8 ? 1 : packet_size<T>;
  const auto add = width == 1 ? add_slices<Operand, T, 1> : add_slices<Operand, T, packet_size<T>>;
  int sharers = 1;  // Of one packet's slices.
  while (sharers < 64 && sharers * schedule->group < schedule->slices) sharers *= 2;
  const dim3 threads(add_slices_threads / sharers, sharers);
  const dim3 blocks(schedule->sliced_tiles(),
                    divide_up(kernel.rows * kernel.columns / width, threads.x));
  check_cuda("viewkit::gemm",
             launch_early(reinterpret_cast<const void*>(add), blocks, threads, 0, stream,
                          {&batch, schedule, &workspace, &kernel.rows, &kernel.columns}));
}

}  // namespace viewkit::detail::cuda
