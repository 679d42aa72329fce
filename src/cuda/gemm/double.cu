// The kernels for double, and their KernelCosts on an NVIDIA H200 with CUDA 13.0.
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
      tiled<BlockTile<Warp<64, 32>, 2, 4, 1, 16, 4, 1, per_order>>({5.29, 54.3,  135, 13300}),
      tiled<BlockTile<Warp<64, 32>, 2, 2, 1, 16, 3, 2, per_order>>({18.1, 28.7, 3730,  1880}),
      tiled<BlockTile<Warp<32, 32>, 2, 4, 1, 16, 6, 1, per_order>>({12.4, 22.1,  241,  6660}),
      tiled<BlockTile<Warp<32, 48>, 3, 1, 4, 32, 5, 1, per_order>>({5.68, 19.8,  152,  6350}),
      tiled<BlockTile<Warp<32, 32>, 2, 2, 1, 16, 3, 3>>(           {9.85, 17.7,  789,  2200}),
      tiled<BlockTile<Warp<32, 32>, 2, 2, 1,  8, 4, 4>>(           {10.2, 29.0,  503,  3150}),
      tiled<BlockTile<Warp<32, 32>, 4, 1, 1, 16, 3, 3>>(           {11.6, 22.1,  669,  2590}),
      tiled<BlockTile<Warp<32, 32>, 1, 4, 1, 16, 3, 3>>(           {9.96, 21.9, 1590,  2230}),
      tiled<BlockTile<Warp<16, 32>, 2, 2, 1, 16, 3, 5>>(           {8.77, 9.90,  173,  2330}),
      tiled<BlockTile<Warp<32, 16>, 2, 2, 1, 16, 3, 5>>(           {8.56, 12.2,  120,  2520}),
      tiled<BlockTile<Warp<32, 32>, 2, 1, 4, 32, 4, 1>>(           {4.74, 9.63,  113,  3100}),
      tiled<BlockTile<Warp<16, 16>, 2, 2, 1, 32, 3, 4>>(           {7.50, 2.54,  215,  2200}),
      tiled<BlockTile<Warp<16, 16>, 4, 1, 1, 16, 3, 6>>(           {4.73, 10.2, 18.9,  2100}),
      tiled<BlockTile<Warp<16, 16>, 1, 4, 1, 16, 3, 6>>(           {4.40, 12.7, 51.6,  2030}),
      tiled<BlockTile<Warp<16, 16>, 1, 1, 8, 64, 3, 4>>(           {3.10, 1.76,  370,  2030}),
      tiled<BlockTile<Warp<16, 16>, 1, 1, 2, 16, 3, 14>>(          {3.94, 6.95, 87.3,  1880}),
      staged<double, 4, 4, 2, 256, 3>(                             {1.14, 92.2, 82.8,  1640}),
      staged<double, 8, 4, 1, 256, 2>(                             {14.7, 32.1, 6.00,  2520}),
      staged<double, 4, 2, 2, 256, 4>(                             {5.11, 0.76, 13.0,  2370}),
      staged<double, 4, 4, 1, 256, 3>(                             {2.00,  141, 64.1,  1530}),
      staged<double, 4, 2, 1, 256, 4>(                             {5.66, 23.0, 42.0,  1660}),
      staged<double, 2, 2, 1, 256, 6>(                             {4.06, 25.1, 23.0,  2120}),
      staged<double, 1, 4, 1, 256, 6>(                             {4.32, 40.5, 23.9,  2080}),
      interleaved<double, 6, 6, 512, 1>(                           {0.13, 29.3,  321,  1710}),
      interleaved<double, 8, 4, 512, 1>(                           {0.45, 92.2,  187,  1820}),
      interleaved<double, 5, 5, 512, 1>(                           {0.32, 20.7, 3.51,  1720}),
      interleaved<double, 2, 2, 512, 3>(                           {0.17, 73.9, 1.33,  1790})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmBatch<double>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
