// The kernels for complex double, and their KernelCosts on an NVIDIA H200 with CUDA 13.0.
#include "cuda/gemm/launch.cuh"
#include "cuda/gemm/mma_engine.cuh"

namespace viewkit::detail::cuda {

using T = Complex<double>;

template <int rows, int columns>
using Warp = MmaEngine<T, rows, columns>;

constexpr MainLoop per_order = MainLoop::per_order;

template <>
const Planner& planner<T>() {
  // clang-format off
  static const Planner& table = *new Planner({
      tiled<BlockTile<Warp<32, 32>, 2, 2, 1,  8, 4, 2>>(              {42.7, 81.5,  297,  4920}),
      tiled<BlockTile<Warp<32, 32>, 2, 2, 1,  8, 4, 2, per_order>>(   {43.8, 50.3, 2560,  3760}),
      tiled<BlockTile<Warp<16, 16>, 2, 2, 1, 16, 3, 4>>(              {9.94, 29.5,  639,  1550}),
      tiled<BlockTile<Warp<16, 16>, 1, 1, 4, 32, 3, 4>>(              {3.48, 5.01,  541,  1720}),
      staged<T, 2, 2, 1, 256, 4>(                                     {9.73, 29.2, 83.5,  1520}),
      interleaved<T, 4, 4, 256, 2>(                                   {4.34, 59.9, 24.3,  2780}),

      in_order<BlockTile<Warp<32, 32>, 2, 4, 1, 8, 4, 1, per_order>>( {0.50,  135, 3933, 5010}),
      in_order<BlockTile<Warp<32, 16>, 2, 4, 1, 16, 4, 1, per_order>>({14.1, 60.2, 2740, 3400}),
      in_order<BlockTile<Warp<16, 16>, 2, 2, 1, 16, 3, 3>>(           {14.1, 17.6,   26, 3830}),
      in_order<BlockTile<Warp<16, 16>, 1, 1, 1, 16, 3, 8>>(           {4.34, 26.2,    0, 3530}),
      in_order<BlockTile<FmaEngine<T, 16, 16>, 2, 2, 1, 8, 3, 4>>(    {45.9, 18.3,   35, 3980}),
      in_order<BlockTile<FmaEngine<T, 4, 8>, 2, 2, 1, 32, 3, 6>>(     {8.56, 6.61,    0, 3780})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmBatch<T>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
