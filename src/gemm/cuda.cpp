// Puts the CUDA kernels on a Kokkos instance's stream, with its workspace and profiling labels.
#include <cmath>
#include <optional>

#include <viewkit/detail/gemm/dispatch.hpp>
#include <viewkit/detail/gemm/spans.hpp>

#include "cuda/gemm/gemm.hpp"

namespace viewkit::detail {

namespace {

/// A grid has fewer than 2^31 blocks, and every type has a kernel with tiles of 64 x 64, or of a
/// quarter of that which keep the reproducible order.
template <class T>
bool fits_a_grid(const GemmBatch<T>& batch) {
  constexpr Index side = 64, most_tiles = Index{1} << 28;
  const Index tiles = divide_up(batch.first.m(), side) * divide_up(batch.first.n(), side);
  return batch.count() == 1 || batch.count() * tiles <= most_tiles;
}

template <class Exec, class T>
cuda::GemmPlan plan_of(const Exec& exec, const GemmBatch<T>& batch) {
  return cuda::planner<T>().plan(cuda::BatchLayout::of(batch), exec.cuda_device());
}

}  // namespace

template <class Exec, class T>
void gemm_cuda(const Exec& exec, const char* label, const GemmBatch<T>& batch) {
  if (!fits_a_grid(batch)) {
    for (const GemmBatch<T>& half : batch.halves()) gemm_cuda(exec, label, half);
    return;
  }

  const Region region(label);
  const cuda::GemmPlan plan = plan_of(exec, batch);
  std::optional<Workspace<Exec>> workspace;
  if (plan.workspace_bytes > 0) workspace.emplace(exec, plan.workspace_bytes);
  cuda::launch_gemm(batch, plan, workspace ? workspace->template data<void>() : nullptr,
                    exec.cuda_stream());
}

template <class Exec, class T>
void reproduce_on_cuda(const Exec& exec, const char* label, const GemmBatch<T>& batch) {
  // The kernels for interleaved problems have one chain for each entry.
  Index span = batch.is_interleaved() ? chain_terms<T> : group_terms<T>;
  if (!batch.is_interleaved() && batch.first.k() > span && fits_a_grid(batch) &&
      plan_of(exec, batch).kernel)
    span = batch.first.k();
  multiply_in_spans(exec, label, batch, span,
                    [&](const GemmBatch<T>& part) { gemm_cuda(exec, label, part); });
}

template <class Exec>
bool split_is_faster(const Exec& exec, const GemmBatch<float>& given) {
  const auto batch = GemmBatch<float>{given.first.without_void_product(), given.axes}
                         .with_row_major_c()
                         .with_telling_strides();
  const double time = batch.count() * cuda::predicted_split_time(batch.first, exec.cuda_device());
  return std::isfinite(time) && !batch.is_interleaved() && fits_a_grid(batch) &&
         time < plan_of(exec, batch).nanoseconds;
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

#define VIEWKIT_FOR_TYPE(T)                                                       \
  template void gemm_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<T>&); \
  template void reproduce_on_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<T>&);
VIEWKIT_FOR_TYPE(float)
VIEWKIT_FOR_TYPE(double)
VIEWKIT_FOR_TYPE(Complex<float>)
VIEWKIT_FOR_TYPE(Complex<double>)
#undef VIEWKIT_FOR_TYPE

template bool split_is_faster(const Kokkos::Cuda&, const GemmBatch<float>&);
template void gemm_split(const Kokkos::Cuda&, const GemmProblem<float>&);

}  // namespace viewkit::detail
