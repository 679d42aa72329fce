// Puts the CUDA kernels for narrow operands on a Kokkos instance's stream.
#include <optional>

#include <viewkit/detail/gemm/mixed.hpp>

#include "cuda/tensor/tensor.hpp"
#include "gemm/cuda.hpp"

namespace viewkit::detail {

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

template void gemm_cuda(const Kokkos::Cuda&, const char*, const GemmBatch<float, double, double>&);
template void multiply_halves(const Kokkos::Cuda&, const char*, const MixedBatch<float>&);
template void multiply_halves(const Kokkos::Cuda&, const char*, const MixedBatch<float, Float16>&);
template void multiply_halves(const Kokkos::Cuda&, const char*, const MixedBatch<float, BFloat16>&);

}  // namespace viewkit::detail
