// The kernels for float, and their costs on an NVIDIA H200 with CUDA 13.0.
#include "cuda/gemm/fma_engine.cuh"
#include "cuda/gemm/launch.cuh"

namespace viewkit::detail::cuda {

template <int rows, int columns>
using Warp = FmaEngine<float, rows, columns>;

constexpr MainLoop per_order = MainLoop::per_order;

template <>
const Planner& planner<float>() {
  // clang-format off
  static const Planner& table = *new Planner({
      //                                  warps    depth, stages,             term  lone  tile  latency
      //                                             resident
      tile_kernel<BlockTile<Warp<64, 64>, 2, 2, 1,  8, 4, 2, per_order>>({86.1, 93.7, 225, 3280}),
      tile_kernel<BlockTile<Warp<64, 64>, 1, 2, 4, 32, 3, 1, per_order>>({43.5, 43.5, 506, 2970}),
      tile_kernel<BlockTile<Warp<32, 64>, 2, 1, 4, 32, 3, 2>>(           {25.2, 27.6, 555, 1910}),
      tile_kernel<BlockTile<Warp<32, 32>, 1, 1, 4, 32, 4, 4>>(           { 7.2,  8.5,  12, 3070}),
      tile_kernel<BlockTile<Warp<16, 16>, 1, 1, 8, 64, 4, 4>>(           { 4.0,  5.0,  14, 2310}),
      tile_kernel<BlockTile<Warp<32, 16>, 4, 1, 1, 16, 3, 6>>(           {22.2, 26.0,  20, 3440}),
      tile_kernel<BlockTile<Warp<16, 32>, 1, 4, 1, 16, 3, 6>>(           {14.8, 19.0,  16, 2480})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmProblem<float>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
