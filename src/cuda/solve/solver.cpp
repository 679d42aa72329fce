#include "cuda/solve/solver.hpp"

#include <viewkit/detail/backend/cuda_check.hpp>

namespace viewkit::detail::cuda {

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

template class Solver<float>;
template class Solver<double>;
template class Solver<Complex<float>>;
template class Solver<Complex<double>>;

}  // namespace viewkit::detail::cuda
