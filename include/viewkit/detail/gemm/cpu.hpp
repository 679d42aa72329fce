// The `tuned` GEMM path on host spaces: Kokkos lends threads and memory to the code in src/cpu/.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/gemm/batch.hpp>
#include <viewkit/detail/gemm/cpu_plan.hpp>
#include <viewkit/detail/gemm/tuning.hpp>

namespace viewkit::detail {

template <class Job>
struct CpuGemmKernel {
  void (*step)(Job&, Index);
  Job* job;

  void operator()(Index worker) const { step(*job, worker); }
};

/// Runs `step` for each worker, and returns when all are done.
template <class Exec, class Job>
void run_workers(const Exec& exec, void (*step)(Job&, Index), Job& job) {
  launch_range(exec, "viewkit::gemm::tuned", job.plan.workers, CpuGemmKernel<Job>{step, &job});
  if (!Backend<Exec>::is_synchronous) fence(exec, "viewkit::gemm");
}

template <class E, class T>
double cpu_cycles(const GemmProblem<E, T, T>& p) {
  const bool is_row_major = p.has_row_major_c();
  return cpu_cycles(is_row_major ? p.m() : p.n(), is_row_major ? p.n() : p.m(), p.k(), sizeof(T),
                    reals_in<T>);
}

/// Whether a product has terms, and so few that `choose` would give it to one thread.
template <class T>
bool is_tiny(const GemmProblem<T>& problem) {
  static_assert(CpuProductTuning::worker_cycles <= group_terms<T> * reals_in<T>);
  return lesser(problem.m(), lesser(problem.n(), problem.k())) > 0 && !(problem.alpha == T(0)) &&
         cpu_cycles(problem) < CpuProductTuning::worker_cycles;
}

template <class Exec, class T>
void gemm_cpu_tiny(const Exec& exec, const GemmProblem<T>& problem, bool is_reproducible) {
  launch_range(exec, "viewkit::gemm::tuned", 1, [&](Index) {
    if (!is_reproducible) return cpu::multiply_any_layout(problem);
    GemmProblem<T> in_order = problem;
    in_order.is_reproducible = true;
    cpu::multiply_any_layout(in_order);
  });
  if (!Backend<Exec>::is_synchronous) fence(exec, "viewkit::gemm");
}

/// A problem or a batch in the types of src/cpu/.
template <template <class...> class Work, class E, class T>
auto for_cpu(const Work<E, T, T>& work) {
  if constexpr (is_complex<T>) {
    return work.template as<cpu::Scalar<T>>();
  } else {
    return work;
  }
}

/// Shares a batch among threads, and calls multiply(worker, first problem, line) for its stretches.
template <class Exec, class Batch, class Multiply>
void share_batch(const Exec& exec, const char* label, const Batch& batch, Index least_share,
                 const Multiply& multiply) {
  const double worth = cpu_cycles(batch.first) * batch.count() / CpuProductTuning::worker_cycles;
  const auto workers = static_cast<Index>(lesser<double>(concurrency_of(exec), worth + 1));
  const Index share = round_up(divide_up(batch.count(), workers), least_share);
  const Axis& line = batch.line();
  launch_range(exec, label, divide_up(batch.count(), share), [&](Index worker) {
    for_each_stretch(worker * share, lesser((worker + 1) * share, batch.count()), line.extent,
                     line.extent, [&](Index outer, Index first, Index count) {
                       multiply(worker, batch[outer * line.extent + first], Axis{count, line.step});
                     });
  });
  if (!Backend<Exec>::is_synchronous) fence(exec, label);
}

// `T` is a BLAS type, `E` is as in GemmJob, and C is row-major or close to it.

template <class Exec, class E, class T>
void gemm_cpu_direct(const Exec& exec, const char* label, const GemmBatch<E, T, T>& batch) {
  share_batch(exec, label, for_cpu(batch), 1,
              [](Index, const auto& first, const Axis& line) { cpu::multiply_alone(first, line); });
}

template <class Exec, class T>
void gemm_cpu_interleaved(const Exec& exec, const char* label, const GemmBatch<T>& batch) {
  constexpr Index bytes = cpu::interleaved_workspace_bytes;
  const Workspace workspace(exec, concurrency_of(exec) * bytes);
  char* const memory = workspace.template data<char>();
  share_batch(exec, label, batch, 64 / sizeof(T),
              [&](Index worker, const GemmProblem<T>& first, const Axis& line) {
                cpu::multiply_interleaved_blocks(first, line.extent, memory + worker * bytes);
              });
}

template <class Exec, class Problem>
cpu::BlockedPlan cpu_plan_for(const Exec& exec, const Problem& problem) {
  return cpu::plan_gemm(for_cpu(problem), static_cast<int>(concurrency_of(exec)));
}

template <class Exec, class E, class T>
void gemm_cpu(const Exec& exec, const GemmProblem<E, T, T>& problem) {
  const cpu::BlockedPlan plan = cpu_plan_for(exec, problem);
  const Workspace workspace(exec, plan.workspace_bytes());
  cpu::GemmJob<cpu::Scalar<E>, cpu::Scalar<T>> job{for_cpu(problem), plan,
                                                   workspace.template data<char>()};
  run_workers(exec, cpu::multiply_parts, job);
  if (plan.splits > 0) run_workers(exec, cpu::add_partial_sums, job);
}

}  // namespace viewkit::detail
