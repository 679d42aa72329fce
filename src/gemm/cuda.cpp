// Puts the CUDA kernels on a Kokkos instance's stream, with its workspace and profiling labels.
#include <optional>

#include <viewkit/detail/gemm/batched.hpp>
#include <viewkit/detail/kokkos/checks.hpp>

#include "cuda/gemm/gemm.hpp"
#include "gemm/without_kokkos.hpp"

namespace viewkit::detail {
namespace {

template <class T>
void run_tuned(const Kokkos::Cuda& exec, const GemmProblem<T>& problem) {
  const cuda::GemmPlan plan = cuda::plan_gemm(problem, exec.cuda_device());
  std::optional<Workspace<Kokkos::Cuda>> workspace;
  if (plan.workspace_bytes > 0) workspace.emplace(exec, plan.workspace_bytes);
  cuda::launch_gemm(problem, plan, workspace ? workspace->data<void>() : nullptr,
                    exec.cuda_stream());
}

/// With few terms and a thin C, a tile has too little work to pay for its pipeline. Such a product
/// is better seen as a batch of small ones that share an operand. Returns what is left over.
template <class T>
GemmProblem<T> run_thin_part(const Kokkos::Cuda& exec, const GemmProblem<T>& problem) {
  constexpr Index side = 32;
  const Index m = problem.m(), n = problem.n(), k = problem.k();
  const bool tall = m > n;
  const Index count = (tall ? m : n) / side;
  if (k > 16 || k % 4 != 0 || lesser(m, n) > side || lesser(m, n) % 8 != 0 || count < 1024)
    return problem;

  const GemmProblem<T> first = problem.part(0, 0, 0, side, side, k);
  const GemmBatch<T> batch =
      tall ? GemmBatch<T>{first, count, side * first.a.row_stride, 0, side * first.c.row_stride}
           : GemmBatch<T>{first, count, 0, side, side};
  if (!batch.has_packed_rows()) return problem;
  run_batched_gemm(exec, batch, "viewkit::gemm::tuned");
  return problem.part(tall ? count * side : 0, tall ? 0 : count * side, 0, m, n, k);
}

}  // namespace

template <class Exec, class T>
void gemm_cuda(const Exec& exec, const GemmProblem<T>& given) {
  // Kokkos can be built to align a complex number as its parts, and cp.async needs more.
  if (!is_aligned(given.a.data, sizeof(T)) || !is_aligned(given.b.data, sizeof(T)) ||
      !is_aligned(given.c.data, sizeof(T))) {
    return run_gemm(exec, given, GemmPath::tiled);
  }
  const Region region("viewkit::gemm::tuned");
  check_cuda("viewkit::gemm", cudaSetDevice(exec.cuda_device()));
  const GemmProblem<T> problem = run_thin_part(exec, given.with_row_major_c());
  if (problem.m() == 0 || problem.n() == 0) return;
  constexpr Index longest = Index{1} << 30;  // The kernels count terms in 32 bits.
  for (Index p = 0; p < problem.k(); p += longest) {
    run_tuned(exec, cuda::without_kokkos(problem.part(0, 0, p, problem.m(), problem.n(), longest)));
  }
}

template <class Exec>
void gemm_split(const Exec& exec, const GemmProblem<float>& given) {
  const GemmProblem<float> problem = given.with_row_major_c();
  const std::size_t bytes = cuda::split_workspace_bytes(problem);
  std::optional<Workspace<Exec>> workspace;
  try {
    if (bytes > 0) workspace.emplace(exec, bytes);
  } catch (const Error&) {
    cudaGetLastError();  // The failed allocation's.
  }
  if (!workspace) return gemm_cuda(exec, problem);

  const Region region("viewkit::gemm::split");
  check_cuda("viewkit::gemm", cudaSetDevice(exec.cuda_device()));
  cuda::launch_split(problem, workspace->template data<void>(), exec.cuda_stream());
}

template <class Exec, class T>
bool try_batched_gemm_cuda(const Exec& exec, const GemmBatch<T>& batch, const char* label) {
  const auto run = [&](void (*launch)(const GemmBatch<T>&, cudaStream_t)) {
    const Region region(label);
    check_cuda(label, cudaSetDevice(exec.cuda_device()));
    launch(batch, exec.cuda_stream());
    return true;
  };
  const Index m = batch.first.m(), n = batch.first.n(), k = batch.first.k();
  if (greater(m, n) > 4 && greater(m, n) <= 32 && batch.has_packed_problems())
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
template void gemm_cuda(const Kokkos::Cuda&, const GemmProblem<Kokkos::complex<float>>&);
template void gemm_cuda(const Kokkos::Cuda&, const GemmProblem<Kokkos::complex<double>>&);
template void gemm_split(const Kokkos::Cuda&, const GemmProblem<float>&);

}  // namespace viewkit::detail
