#include "cuda/solve/solver.hpp"

#include <viewkit/detail/backend/cuda_check.hpp>

namespace viewkit::detail::cuda {

void Solver::plan(const SolveTraits& traits, int device, const SolveTuning& tuning) {
  check_cuda(function_, cudaDeviceGetAttribute(&shared_limit_,
                                               cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  plan_ = plan_solve(batch_, traits, table_.kernels, shared_limit_, tuning);
  const solve::Operand& a = batch_.at[0];
  const Index count = batch_.shape.run_length();
  if (!plan_ || !a.is_interleaved() || batch_.shape.rank > 1 || count < relayout_side ||
      plan_->block.problems * a.element_bytes >= tuning.least_run_bytes)
    return;

  const Index fitting = tuning.dense_bytes / (a.rows * a.columns * a.element_bytes);
  part_count_ = round_up(equal_part(count, fitting), relayout_side);
  dense_ = a;
  dense_.row_stride = a.columns;
  dense_.column_stride = 1;
  dense_.steps[0] = a.rows * a.columns;
  solve::Operands part = sub_batch(batch_, 0, 0, lesser(part_count_, count));
  part.at[0] = dense_;
  plan_ = plan_solve(part, traits, table_.kernels, shared_limit_, tuning);
}

void Solver::launch(void* workspace, cudaStream_t stream) const {
  check_cuda(function_,
             cudaFuncSetAttribute(plan_->entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  shared_limit_));
  constexpr Index most_runs = 65535;  // In a grid's y.
  const Index length = batch_.shape.run_length(), runs = batch_.shape.count() / length;
  const bool passes_through = dense_.steps[0] > 0;
  BlockLayout block = plan_->block;
  solve::Operand dense = dense_;
  dense.data = workspace;
  const auto launch_kernel = [&](const void* entry, dim3 blocks, int threads, int shared_bytes,
                                 std::initializer_list<const void*> arguments) {
    check_cuda(function_,
               cudaLaunchKernel(entry, blocks, threads, const_cast<void**>(arguments.begin()),
                                shared_bytes, stream));
  };

  for (Index first = 0; first < length; first += part_count_) {
    solve::Operands part = sub_batch(batch_, 0, first, lesser(part_count_, length - first));
    const solve::Operand given = part.at[0];
    const auto relayout = [&](bool to_dense) {
      const dim3 blocks(divide_up(part.shape.run_length(), relayout_side),
                        divide_up(given.columns, relayout_side), given.rows);
      launch_kernel(table_.relayout, blocks, relayout_side * relayout_warps, 0,
                    {&given, &dense, &part.shape, &to_dense});
    };
    if (passes_through) {
      relayout(true);
      part.at[0] = dense;
    }
    for (block.first_run = 0; block.first_run < runs; block.first_run += most_runs) {
      const dim3 blocks(divide_up(part.shape.run_length(), block.problems),
                        lesser(most_runs, runs - block.first_run));
      launch_kernel(plan_->entry, blocks, block.problems * block.group, plan_->shared_bytes,
                    {&part, algorithm_, &block});
    }
    if (passes_through && given.is_written) relayout(false);
  }
}

}  // namespace viewkit::detail::cuda
