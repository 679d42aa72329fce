// The `tuned` GEMM path on host spaces: Kokkos lends threads and memory to the code in src/cpu/.
#pragma once

#include <complex>
#include <optional>

#include <viewkit/detail/gemm_cpu_plan.hpp>
#include <viewkit/detail/spaces.hpp>
#include <viewkit/detail/workspace.hpp>

namespace viewkit::detail {

template <class T>
GemmProblem<T> with_standard_scalars(const GemmProblem<T>& problem) {
  return problem;
}

/// Both complex types are a pair of reals, and src/cpu/ reads and writes them only as such.
template <class Real>
GemmProblem<std::complex<Real>> with_standard_scalars(
    const GemmProblem<Kokkos::complex<Real>>& problem) {
  using T = std::complex<Real>;
  const auto& [alpha, a, b, beta, c, conjugate_a, conjugate_b] = problem;
  return {{alpha.real(), alpha.imag()},
          {reinterpret_cast<const T*>(a.data), a.rows, a.columns, a.row_stride, a.column_stride},
          {reinterpret_cast<const T*>(b.data), b.rows, b.columns, b.row_stride, b.column_stride},
          {beta.real(), beta.imag()},
          {reinterpret_cast<T*>(c.data), c.rows, c.columns, c.row_stride, c.column_stride},
          conjugate_a,
          conjugate_b};
}

template <class T>
struct CpuGemmKernel {
  void (*step)(const GemmProblem<T>&, const cpu::GemmPlan&, char*, Index);
  GemmProblem<T> problem;
  cpu::GemmPlan plan;
  char* workspace;

  void operator()(Index part) const { step(problem, plan, workspace, part); }

  template <class Exec>
  void launch(const Exec& exec) const {
    // Waking the threads takes longer than a small product, so only a profiler gets to see it.
    if (plan.part_count() == 1 && !Kokkos::Profiling::profileLibraryLoaded()) {
      fence(exec, "viewkit::gemm");
      (*this)(0);
    } else {
      Kokkos::parallel_for("viewkit::gemm::tuned", Range<Exec>(exec, 0, plan.part_count()), *this);
    }
  }
};

/// `T` is float, double or Kokkos::complex of them.
template <class Exec, class T>
void gemm_cpu(const Exec& exec, const GemmProblem<T>& given) {
  const auto problem = with_standard_scalars(given.with_row_major_c());
  using Kernel = CpuGemmKernel<decltype(problem.alpha)>;
  const cpu::GemmPlan plan = cpu::plan_gemm(problem, exec.concurrency());

  std::optional<Workspace<Exec>> workspace;
  if (plan.workspace_bytes() > 0) workspace.emplace(exec, plan.workspace_bytes());
  char* const memory = workspace ? workspace->template data<char>() : nullptr;

  Kernel{cpu::multiply_part, problem, plan, memory}.launch(exec);
  if (plan.parts.k > 1) Kernel{cpu::add_partial_sums, problem, plan, memory}.launch(exec);
}

}  // namespace viewkit::detail
