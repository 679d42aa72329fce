// Puts the CUDA kernels on a Kokkos instance's stream, with its workspace and profiling labels.
#pragma once

#include <optional>

#include <viewkit/detail/gemm/reproducible.hpp>

#include "cuda/gemm/gemm.hpp"

namespace viewkit::detail {

template <class Batch>
Index tiles_of(const Batch& batch) {
  return batch.count() * divide_up(batch.first.m(), 64) * divide_up(batch.first.n(), 64);
}

/// A grid has fewer than 2^31 blocks, and every type has a kernel with tiles of 64 x 64, or of a
/// quarter of that which keep the reproducible order.
template <class Batch>
bool fits_a_grid(const Batch& batch) {
  return batch.count() == 1 || tiles_of(batch) <= Index{1} << 28;
}

template <class Exec, class Operand, class T>
cuda::GemmPlan plan_of(const Exec& exec, const GemmBatch<Operand, T, T>& batch) {
  return cuda::planner<T, Operand>().plan(cuda::BatchLayout::of(batch), exec.cuda_device());
}

template <class Exec, class Operand, class T>
void gemm_cuda(const Exec& exec, const char* label, const GemmBatch<Operand, T, T>& batch) {
  if (!fits_a_grid(batch)) {
    for (const auto& half : batch.halves()) gemm_cuda(exec, label, half);
    return;
  }

  const Region region(label);
  const cuda::GemmPlan plan = plan_of(exec, batch);
  std::optional<Workspace<Exec>> workspace;
  if (plan.workspace_bytes > 0) workspace.emplace(exec, plan.workspace_bytes);
  cuda::launch_gemm(batch, plan, workspace ? workspace->template data<void>() : nullptr,
                    exec.cuda_stream());
}

template <class Exec, class T>
void reproduce_on_cuda(const Exec& exec, const char* label, const GemmBatch<T>& batch) {
  // The kernels for interleaved problems have one chain for each entry.
  Index span = batch.is_interleaved() ? chain_terms<T> : group_terms<T>;
  if (!batch.is_interleaved() && batch.first.k() > span && fits_a_grid(batch) &&
      plan_of(exec, batch).kernel)
    span = batch.first.k();
  multiply_in_spans(exec, label, batch, span,
                    [&](const GemmBatch<T>& part) { gemm_cuda(exec, label, part); });
}

}  // namespace viewkit::detail
