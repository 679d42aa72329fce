// Puts the CUDA kernels on a Kokkos instance's stream, with its workspace and profiling labels.
#include <cmath>
#include <optional>

#include <viewkit/detail/gemm/mixed.hpp>

#include "cuda/gemm/gemm.hpp"
#include "cuda/tensor/tensor.hpp"

namespace viewkit::detail {

namespace {

template <class Batch>
Index tiles_of(const Batch& batch) {
  return batch.count() * divide_up(batch.first.m(), 64) * divide_up(batch.first.n(), 64);
}

/// A grid has fewer than 2^31 blocks, and every type has a kernel with tiles of 64 x 64, or of a
/// quarter of that which keep the reproducible order.
template <class Batch>
bool fits_a_grid(const Batch& batch) {
  return batch.count() == 1 || tiles_of(batch) <= Index{1} << 28;
}

template <class Exec, class Operand, class T>
cuda::GemmPlan plan_of(const Exec& exec, const GemmBatch<Operand, T, T>& batch) {
  return cuda::planner<T, Operand>().plan(cuda::BatchLayout::of(batch), exec.cuda_device());
}

}  // namespace

template <class Exec, class Operand, class T>
void gemm_cuda(const Exec& exec, const char* label, const GemmBatch<Operand, T, T>& batch) {
  if (!fits_a_grid(batch)) {
    for (const auto& half : batch.halves()) gemm_cuda(exec, label, half);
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
  cuda::launch_split(problem, workspace->template data<char>(), exec.cuda_device(),
                     exec.cuda_stream());
}

template <class Exec, class Result>
void multiply_halves(const Exec& exec, const char* label, const MixedBatch<float, Result>& batch) {
  using Batch = MixedBatch<float, Result>;
  const Index k = batch.first.k();
  const Index depth =
      lesser(longest_product, terms_to_copy(k, cuda::HalfBatch(batch).realigned_bytes()));
  if (!std::is_same_v<Result, float> && depth < k) {  // Such a C is rounded only once.
    return multiply_by_way_of_sums(
        exec, batch, [&](const MixedBatch<float>& sums) { multiply_halves(exec, label, sums); });
  }

  const Region region(label);
  // Each tile counts for some bytes, which keeps the numbers of a piece within an int.
  const auto bytes_of = [](const Batch& piece) {
    return greater(cuda::HalfBatch(piece).realigned_bytes(), 64 * tiles_of(piece));
  };
  for_each_copied_piece(
      batch, depth, most_copied_bytes, bytes_of, [&](const cuda::HalfBatch& piece) {
        const cuda::TensorPlan plan =
            cuda::half_planner().plan(piece.product(), exec.cuda_device());
        std::optional<Workspace<Exec>> workspace;
        if (const auto bytes = piece.realigned_bytes() + plan.partial_bytes)
          workspace.emplace(exec, bytes);
        cuda::launch_halves(piece, plan, workspace ? workspace->template data<char>() : nullptr,
                            exec.cuda_stream());
      });
}

#define VIEWKIT_FOR_TYPE(T)                                                       \
  template void gemm_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<T>&); \
  template void reproduce_on_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<T>&);
VIEWKIT_FOR_TYPE(float)
VIEWKIT_FOR_TYPE(double)
VIEWKIT_FOR_TYPE(Complex<float>)
VIEWKIT_FOR_TYPE(Complex<double>)
#undef VIEWKIT_FOR_TYPE

template void gemm_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<float, double, double>&);
template void multiply_halves(const Kokkos::Cuda&, const char*, const MixedBatch<float>&);
template void multiply_halves(const Kokkos::Cuda&, const char*, const MixedBatch<float, Float16>&);
template void multiply_halves(const Kokkos::Cuda&, const char*, const MixedBatch<float, BFloat16>&);
template bool split_is_faster(const Kokkos::Cuda&, const GemmBatch<float>&);
template void gemm_split(const Kokkos::Cuda&, const GemmProblem<float>&);

}  // namespace viewkit::detail
