// Puts GemmPath::split on a Kokkos instance's stream.
#include <cmath>
#include <optional>

#include "cuda/tensor/tensor.hpp"
#include "gemm/cuda.hpp"

namespace viewkit::detail {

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

template bool split_is_faster(const Kokkos::Cuda&, const GemmBatch<float>&);
template void gemm_split(const Kokkos::Cuda&, const GemmProblem<float>&);

}  // namespace viewkit::detail
