// The `tuned` GEMM path on host spaces: Kokkos lends threads and memory to the code in src/cpu/.
#pragma once

#include <complex>
#include <optional>

#include <viewkit/detail/gemm/cpu_plan.hpp>
#include <viewkit/detail/kokkos/spaces.hpp>
#include <viewkit/detail/kokkos/workspace.hpp>

namespace viewkit::detail {

template <class T>
GemmProblem<T> with_standard_scalars(const GemmProblem<T>& problem) {
  return problem;
}

/// Both complex types are a pair of reals, and src/cpu/ reads and writes them only as such.
template <class Real>
GemmProblem<std::complex<Real>> with_standard_scalars(
    const GemmProblem<Kokkos::complex<Real>>& problem) {
  return problem.template with_complex_type<std::complex<Real>>();
}

template <class T>
struct CpuGemmKernel {
  void (*step)(cpu::GemmJob<T>&, Index);
  cpu::GemmJob<T>* job;

  void operator()(Index worker) const { step(*job, worker); }
};

/// Runs `step` for each worker, and returns when all are done.
template <class Exec, class T>
void run_workers(const Exec& exec, void (*step)(cpu::GemmJob<T>&, Index), cpu::GemmJob<T>& job) {
  // Waking the threads takes longer than a small product, so only a profiler gets to see it.
  if (job.plan.workers == 1 && !Kokkos::Profiling::profileLibraryLoaded()) {
    fence(exec, "viewkit::gemm");
    step(job, 0);
  } else {
    Kokkos::parallel_for("viewkit::gemm::tuned", Range<Exec>(exec, 0, job.plan.workers),
                         CpuGemmKernel<T>{step, &job});
    fence(exec, "viewkit::gemm");
  }
}

/// `T` is float, double or Kokkos::complex of them.
template <class Exec, class T>
void gemm_cpu(const Exec& exec, const GemmProblem<T>& given) {
  const auto problem = with_standard_scalars(given.with_row_major_c());
  const cpu::GemmPlan plan = cpu::plan_gemm(problem, exec.concurrency());
  std::optional<Workspace<Exec>> workspace;
  if (plan.workspace_bytes() > 0) workspace.emplace(exec, plan.workspace_bytes());

  cpu::GemmJob<decltype(problem.alpha)> job{problem, plan,
                                            workspace ? workspace->template data<char>() : nullptr};
  run_workers(exec, cpu::multiply_parts, job);
  if (plan.parts.k > 1) run_workers(exec, cpu::add_partial_sums, job);
}

}  // namespace viewkit::detail
