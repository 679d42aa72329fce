// One way to run a batch: a kernel, and how the work is cut up for it.
#pragma once

#include <cstddef>
#include <functional>
#include <variant>

#include "cuda/gemm/interleaving.hpp"
#include "cuda/gemm/schedule.hpp"
#include "cuda/gemm/staging.hpp"

namespace viewkit::detail::cuda {

struct GemmPlan {
  const Kernel* kernel;
  Index blocks;
  int threads;
  int shared_bytes;
  std::size_t workspace_bytes;
  std::variant<Schedule, Staging, Interleaving> geometry;  ///< In the order of Family.
  double nanoseconds = 0;                                  ///< As the planner predicts.
};

/// What a GPU can hold of one kernel.
struct Capacity {
  static constexpr int reserved_bytes = 1024;  ///< Of shared memory, for each block.

  int multiprocessors;
  int shared_bytes;  ///< This and the next two are for each multiprocessor.
  int threads;
  int blocks;
  bool is_hopper;  ///< Both the GPU and what the kernel was compiled for.

  bool has_chains_in(const Kernel& kernel) const {
    return kernel.chains == Chains::everywhere || (kernel.chains == Chains::on_hopper && is_hopper);
  }

  /// Blocks on a multiprocessor; 0 if not even one fits.
  int resident(int block_threads, int block_shared_bytes) const {
    return lesser(lesser(blocks, threads / static_cast<int>(round_up(block_threads, 32))),
                  shared_bytes / (block_shared_bytes + reserved_bytes));
  }
};

/// Visits the plans for `kernel` that fit the GPU and have a chance to be fastest.
void for_each_plan(const BatchLayout& batch, const Kernel& kernel, const Capacity& gpu,
                   const std::function<void(const GemmPlan&)>& visit);

}  // namespace viewkit::detail::cuda
