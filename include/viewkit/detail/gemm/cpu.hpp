// The `tuned` GEMM path on host spaces: Kokkos lends threads and memory to the code in src/cpu/.
#pragma once

#include <complex>
#include <optional>

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/gemm/cpu_plan.hpp>

namespace viewkit::detail {

template <class T>
struct CpuGemmKernel {
  void (*step)(cpu::GemmJob<T>&, Index);
  cpu::GemmJob<T>* job;

  void operator()(Index worker) const { step(*job, worker); }
};

/// Runs `step` for each worker, and returns when all are done.
template <class Exec, class T>
void run_workers(const Exec& exec, void (*step)(cpu::GemmJob<T>&, Index), cpu::GemmJob<T>& job) {
  launch_range(exec, "viewkit::gemm::tuned", job.plan.workers, CpuGemmKernel<T>{step, &job});
  if (!Backend<Exec>::is_synchronous) fence(exec, "viewkit::gemm");
}

/// `T` is a BLAS type. src/cpu/ reads and writes a complex number only as a pair of reals.
template <class Exec, class T>
void gemm_cpu(const Exec& exec, const GemmProblem<T>& given) {
  using Scalar = std::conditional_t<is_complex<T>, std::complex<RealOf<T>>, T>;
  const auto problem = given.with_row_major_c().template as<Scalar>();
  const cpu::GemmPlan plan = cpu::plan_gemm(problem, static_cast<int>(concurrency_of(exec)));
  std::optional<Workspace<Exec>> workspace;
  if (plan.workspace_bytes() > 0) workspace.emplace(exec, plan.workspace_bytes());

  cpu::GemmJob<Scalar> job{problem, plan, workspace ? workspace->template data<char>() : nullptr};
  run_workers(exec, cpu::multiply_parts, job);
  if (plan.parts.k > 1) run_workers(exec, cpu::add_partial_sums, job);
}

}  // namespace viewkit::detail
