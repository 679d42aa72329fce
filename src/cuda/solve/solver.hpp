// What the Kokkos side calls. T is float, double or Complex of either.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/solve/plan.hpp"

namespace viewkit::detail::cuda {

struct SolveTable {
  std::vector<SolveKernel> kernels;
  const void* relayout;
};

/// Specialised in each type's source. Never destroyed, since calls may come at exit.
template <class T>
const SolveTable& solve_table();

/// The way of one batch through the kernels. Its device must be current.
template <class T>
class Solver {
 public:
  Solver(const char* function, const solve::Batch<T>& batch, int device,
         const SolveTuning& tuning = {});

  /// Whether a problem fits shared memory. Otherwise no other member may be called.
  bool fits() const { return plan_.has_value(); }
  std::size_t workspace_bytes() const { return part_count_ * dense_.step * sizeof(T); }
  void launch(void* workspace, cudaStream_t stream) const;

 private:
  void launch_kernel(const void* entry, dim3 blocks, int threads, int shared_bytes,
                     cudaStream_t stream, std::initializer_list<const void*> arguments) const;

  const char* function_;
  solve::Batch<T> batch_;
  int shared_limit_ = 0;
  std::optional<SolvePlan> plan_;
  Index part_count_ = Index{1} << 30;  // The problems of one launch.
  solve::Stack<T> dense_;              // Empty unless the matrices pass through workspace.
};

template <class T>
Solver<T>::Solver(const char* function, const solve::Batch<T>& batch, int device,
                  const SolveTuning& tuning)
    : function_(function), batch_(batch) {
  check_cuda(function, cudaDeviceGetAttribute(&shared_limit_,
                                              cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  const std::vector<SolveKernel>& kernels = solve_table<T>().kernels;
  plan_ = plan_solve(batch, kernels, shared_limit_, tuning);
  if (!plan_ || !batch.a.is_interleaved() || batch.count < relayout_side ||
      plan_->shelves.problems * Index{sizeof(T)} >= tuning.least_run_bytes)
    return;

  const Index entries = batch.m() * batch.n();
  const Index fitting = tuning.dense_bytes / (entries * Index{sizeof(T)});
  part_count_ = round_up(divide_up(batch.count, divide_up(batch.count, fitting)), relayout_side);
  dense_ = {{nullptr, batch.m(), batch.n(), batch.n(), 1}, entries};
  solve::Batch<T> part = batch.part(0, part_count_);
  part.a = dense_;
  plan_ = plan_solve(part, kernels, shared_limit_, tuning);
}

template <class T>
void Solver<T>::launch(void* workspace, cudaStream_t stream) const {
  check_cuda(function_,
             cudaFuncSetAttribute(plan_->entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  shared_limit_));
  const Shelves& shelves = plan_->shelves;
  const bool is_lower = batch_.is_lower(), passes_through = dense_.step > 0;
  solve::Stack<T> dense = dense_;
  dense.first.data = static_cast<T*>(workspace);

  for (Index first = 0; first < batch_.count; first += part_count_) {
    solve::Batch<T> part = batch_.part(first, part_count_);
    const solve::Stack<T> given = part.a;
    const auto relayout = [&](bool to_dense) {
      const dim3 blocks(divide_up(part.count, relayout_side), divide_up(part.n(), relayout_side),
                        part.m());
      launch_kernel(solve_table<T>().relayout, blocks, relayout_side * relayout_warps, 0, stream,
                    {&given, &dense, &part.count, &is_lower, &to_dense});
    };
    if (passes_through) {
      relayout(true);
      part.a = dense;
    }
    launch_kernel(plan_->entry, divide_up(part.count, shelves.problems),
                  shelves.problems * shelves.group, plan_->shared_bytes, stream, {&part, &shelves});
    if (passes_through && part.job == solve::Job::factor) relayout(false);
  }
}

template <class T>
void Solver<T>::launch_kernel(const void* entry, dim3 blocks, int threads, int shared_bytes,
                              cudaStream_t stream,
                              std::initializer_list<const void*> arguments) const {
  check_cuda(function_,
             cudaLaunchKernel(entry, blocks, threads, const_cast<void**>(arguments.begin()),
                              shared_bytes, stream));
}

}  // namespace viewkit::detail::cuda
