// Which kernels a batch of systems goes to.
#pragma once

#include <viewkit/detail/solve/cpu_solves.hpp>
#include <viewkit/detail/solve/portable.hpp>

namespace viewkit::detail::solve {

/// Each worker takes a stretch of the batch.
template <class T>
struct HostKernel {
  void (*run)(const Batch<T>&, void* workspace);
  const Batch<T>* batch;
  Index share;
  char* workspace;
  Index worker_bytes;

  void operator()(Index worker) const {
    run(batch->part(worker * share, share), workspace + worker * worker_bytes);
  }
};

template <class Exec, class T>
void run_on_host(const Exec& exec, const char* label, const Batch<T>& batch) {
  const double terms = 1.0 * batch.count * (batch.m() + 4) * (batch.n() + 4) *
                       (batch.right_sides() + lesser(batch.m(), batch.n()));
  const double worth = 1 + terms / CpuTuning::worker_terms;
  const auto workers = static_cast<Index>(lesser<double>(concurrency_of(exec), worth));
  HostKernel<T> kernel{run_alone<T>, &batch, divide_up(batch.count, workers), nullptr,
                       round_up(Slot<T>::entries(batch) * sizeof(T), 64)};

  if constexpr (!is_complex<T>) {
    const cpu::RealSolveKernels<T>& by_lanes = cpu::solve_kernels().of<T>();
    if (batch.method != Method::least_squares && batch.n() > 0 &&
        batch.n() <= CpuTuning::most_lane_side && 2 * kernel.share >= by_lanes.lanes) {
      kernel.run = by_lanes.run;
      kernel.share = round_up(kernel.share, by_lanes.lanes);
      kernel.worker_bytes = by_lanes.workspace_bytes(batch.n());
    }
  }

  const Index shares = divide_up(batch.count, kernel.share);
  const Workspace<Exec> workspace(exec, shares * kernel.worker_bytes);
  kernel.workspace = workspace.template data<char>();
  launch_range(exec, label, shares, kernel);
  if (!Backend<Exec>::is_synchronous) fence(exec, label);
}

/// False if a problem does not fit shared memory. src/solve/cuda.hpp defines it.
template <class Exec, class T>
bool ran_on_cuda_kernels(const Exec& exec, const char* label, const Batch<T>& batch);

template <class Exec, class T>
void run_batch(const Exec& exec, const char* label, const Batch<T>& batch) {
  if (batch.count == 0) return;
  if constexpr (runs_on_host<Exec>) {
    run_on_host(exec, label, batch);
  } else {
    constexpr bool is_tuned = has_cuda_kernels<Exec> && alignof(T) == sizeof(T);
    if constexpr (is_tuned) {
      if (ran_on_cuda_kernels(exec, label, batch)) return;
    }
    run_on_device<!is_tuned>(exec, label, batch);
  }
}

VIEWKIT_FOR_SCALARS(extern template, run_batch)

}  // namespace viewkit::detail::solve
