// Puts the CUDA kernels on a Kokkos instance's stream, with its workspace and profiling labels.
#include <optional>

#include <viewkit/detail/gemm/dispatch.hpp>
#include <viewkit/detail/gemm/small_products.hpp>

#include "cuda/gemm/gemm.hpp"

namespace viewkit::detail {
namespace {

template <class T>
void run_tuned(const Kokkos::Cuda& exec, const GemmProblem<T>& problem) {
  const cuda::GemmPlan plan =
      cuda::planner<T>().plan(problem.m(), problem.n(), problem.k(), exec.cuda_device());
  std::optional<Workspace<Kokkos::Cuda>> workspace;
  if (plan.workspace_bytes > 0) workspace.emplace(exec, plan.workspace_bytes);
  cuda::launch_gemm(problem, plan, workspace ? workspace->data<void>() : nullptr,
                    exec.cuda_stream());
}

/// Runs as much of a thin product as it can as a batch of small ones. Returns what is left over.
template <class T>
GemmProblem<T> run_thin_part(const Kokkos::Cuda& exec, const GemmProblem<T>& problem) {
  using Thin = ThinProductTuning;
  constexpr Index side = Thin::side;
  const Index m = problem.m(), n = problem.n(), k = problem.k();
  const bool tall = m > n;
  const Index count = (tall ? m : n) / side;
  if (k > Thin::most_terms || k % Thin::terms_step != 0 || lesser(m, n) > side ||
      lesser(m, n) % Thin::side_step != 0 || count < Thin::fewest_products) {
    return problem;
  }

  const GemmProblem<T> first = problem.part(0, 0, 0, side, side, k);
  const GemmBatch<T> batch =
      tall ? GemmBatch<T>{first, count, side * first.a.row_stride, 0, side * first.c.row_stride}
           : GemmBatch<T>{first, count, 0, side, side};
  if (!batch.has_packed_rows()) return problem;
  run_small_products(exec, batch, "viewkit::gemm::tuned");
  return problem.part(tall ? count * side : 0, tall ? 0 : count * side, 0, m, n, k);
}

}  // namespace

template <class Exec, class T>
void gemm_cuda(const Exec& exec, const GemmProblem<T>& given) {
  const Region region("viewkit::gemm::tuned");
  const GemmProblem<T> problem = run_thin_part(exec, given.with_row_major_c());
  if (problem.m() > 0 && problem.n() > 0) run_tuned(exec, problem);
}

template <class Exec>
void gemm_split(const Exec& exec, const GemmProblem<float>& given) {
  const GemmProblem<float> problem = given.with_row_major_c();
  const std::size_t bytes = cuda::split_workspace_bytes(problem);
  std::optional<Workspace<Exec>> workspace;
  try {
    if (bytes > 0) workspace.emplace(exec, bytes);
  } catch (const Error&) {
    workspace.reset();
  }
  if (!workspace) return gemm_cuda(exec, problem);

  const Region region("viewkit::gemm::split");
  cuda::launch_split(problem, workspace->template data<void>(), exec.cuda_stream());
}

template <class Exec, class T>
bool try_batched_gemm_cuda(const Exec& exec, const GemmBatch<T>& batch, const char* label) {
  const auto run = [&](void (*launch)(const GemmBatch<T>&, cudaStream_t)) {
    const Region region(label);
    launch(batch, exec.cuda_stream());
    return true;
  };
  const Index m = batch.first.m(), n = batch.first.n(), k = batch.first.k();
  if (greater(m, n) >= InterleavedTuning::least_side &&
      greater(m, n) <= InterleavedTuning::most_side && batch.has_packed_problems())
    return run(cuda::launch_interleaved<T>);
  if constexpr (std::is_same_v<T, double>) {
    if ((m | n | k) % 16 == 0 && batch.has_packed_rows()) return run(cuda::launch_small_mma);
  }
  return false;
}

template bool try_batched_gemm_cuda(const Kokkos::Cuda&, const GemmBatch<float>&, const char*);
template bool try_batched_gemm_cuda(const Kokkos::Cuda&, const GemmBatch<double>&, const char*);
template void gemm_cuda(const Kokkos::Cuda&, const GemmProblem<float>&);
template void gemm_cuda(const Kokkos::Cuda&, const GemmProblem<double>&);
template void gemm_cuda(const Kokkos::Cuda&, const GemmProblem<Complex<float>>&);
template void gemm_cuda(const Kokkos::Cuda&, const GemmProblem<Complex<double>>&);
template void gemm_split(const Kokkos::Cuda&, const GemmProblem<float>&);

}  // namespace viewkit::detail
