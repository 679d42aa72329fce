// Puts the CUDA kernels on a Kokkos instance's stream, with its workspace and profiling labels.
#include <optional>

#include <viewkit/detail/gemm/dispatch.hpp>

#include "cuda/gemm/gemm.hpp"

namespace viewkit::detail {

template <class Exec, class T>
void gemm_cuda(const Exec& exec, const char* label, const GemmBatch<T>& batch) {
  // A grid has fewer than 2^31 blocks, and every type has a kernel with tiles of this side.
  constexpr Index side = 64, most_tiles = Index{1} << 30;
  const Index tiles = divide_up(batch.first.m(), side) * divide_up(batch.first.n(), side);
  if (batch.count() > 1 && batch.count() * tiles > most_tiles) {
    for (const GemmBatch<T>& half : batch.halves()) gemm_cuda(exec, label, half);
    return;
  }

  const Region region(label);
  const cuda::GemmPlan plan =
      cuda::planner<T>().plan(cuda::BatchLayout::of(batch), exec.cuda_device());
  std::optional<Workspace<Exec>> workspace;
  if (plan.workspace_bytes > 0) workspace.emplace(exec, plan.workspace_bytes);
  cuda::launch_gemm(batch, plan, workspace ? workspace->template data<void>() : nullptr,
                    exec.cuda_stream());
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
  if (!workspace) return gemm_tuned(exec, problem);

  const Region region("viewkit::gemm::split");
  cuda::launch_split(problem, workspace->template data<void>(), exec.cuda_stream());
}

template void gemm_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<float>&);
template void gemm_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<double>&);
template void gemm_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<Complex<float>>&);
template void gemm_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<Complex<double>>&);
template void gemm_split(const Kokkos::Cuda&, const GemmProblem<float>&);

}  // namespace viewkit::detail
