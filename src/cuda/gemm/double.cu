// The kernels for double, and their costs on an NVIDIA H200 with CUDA 13.0.
#include "cuda/gemm/launch.cuh"
#include "cuda/gemm/mma_engine.cuh"

namespace viewkit::detail::cuda {

template <int rows, int columns>
using Warp = MmaEngine<double, rows, columns>;

constexpr MainLoop per_order = MainLoop::per_order;

template <>
const Planner& planner<double>() {
  // clang-format off
  static const Planner& table = *new Planner({
      //                                  warps    depth, stages,             term  lone  tile  latency
      //                                             resident
      tile_kernel<BlockTile<Warp<64, 32>, 2, 4, 1, 16, 4, 1, per_order>>({79.4, 79.4, 503, 2560}),
      tile_kernel<BlockTile<Warp<32, 32>, 2, 4, 1, 16, 6, 1, per_order>>({42.8, 42.8, 450, 1830}),
      tile_kernel<BlockTile<Warp<32, 48>, 3, 1, 4, 32, 5, 1, per_order>>({29.0, 29.0, 450, 2000}),
      tile_kernel<BlockTile<Warp<32, 32>, 2, 1, 4, 32, 4, 1>>(           {17.5, 17.5, 443, 1810}),
      tile_kernel<BlockTile<Warp<16, 16>, 2, 2, 1, 32, 3, 4>>(           { 9.8, 11.5,  14, 3230}),
      tile_kernel<BlockTile<Warp<16, 16>, 1, 1, 8, 64, 3, 4>>(           { 5.2,  6.3,  13, 2740}),
      tile_kernel<BlockTile<Warp<32, 16>, 4, 1, 1, 16, 3, 3>>(           {25.3, 29.0, 807,  821}),
      tile_kernel<BlockTile<Warp<16, 32>, 1, 4, 1, 16, 3, 3>>(           {25.8, 29.0, 416, 1540}),
      // For GPUs with 99 KiB of shared memory, which none of the first four fits.
      tile_kernel<BlockTile<Warp<32, 32>, 2, 4, 1, 16, 4, 1, per_order>>({45.0, 45.0, 450, 1900})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmProblem<double>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
