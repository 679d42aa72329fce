// The kernels for float, and their KernelCosts on an NVIDIA H200 with CUDA 13.0.
#include "cuda/gemm/launch.cuh"

namespace viewkit::detail::cuda {

template <int rows, int columns>
using Warp = FmaEngine<float, rows, columns>;

constexpr MainLoop per_order = MainLoop::per_order;

template <>
const Planner& planner<float>() {
  // clang-format off
  static const Planner& table = *new Planner({
      tiled<BlockTile<Warp<64, 64>, 2, 2, 1,  8, 4, 2, per_order>>({34.2,  110, 4890,  4720}),
      tiled<BlockTile<Warp<64, 64>, 1, 2, 4, 32, 3, 1, per_order>>({4.39, 37.6,  120,  5030}),
      tiled<BlockTile<Warp<32, 64>, 2, 2, 1,  8, 4, 4, per_order>>({31.6, 25.6, 1780,  2040}),
      tiled<BlockTile<Warp<32, 64>, 4, 1, 1, 16, 3, 4>>(           {30.2, 50.4, 1530,  2520}),
      tiled<BlockTile<Warp<32, 64>, 2, 1, 4, 32, 3, 2>>(           {20.0, 6.25, 1480,  2230}),
      tiled<BlockTile<Warp<32, 32>, 2, 2, 1, 16, 3, 6>>(           {16.9, 24.2,  504,  2250}),
      tiled<BlockTile<Warp<32, 32>, 2, 1, 2, 32, 3, 5>>(           {8.79, 14.8,  312,  2700}),
      tiled<BlockTile<Warp<32, 32>, 1, 2, 2, 32, 3, 5>>(           {8.66, 14.0,  547,  2490}),
      tiled<BlockTile<Warp<16, 32>, 1, 4, 1, 16, 3, 6>>(           {9.08, 15.1,  353,  2020}),
      tiled<BlockTile<Warp<32, 32>, 1, 1, 4, 32, 4, 4>>(           {3.16, 6.67,  834,  1650}),
      tiled<BlockTile<Warp<32, 16>, 2, 1, 2, 32, 3, 6>>(           {4.82, 15.2,  388,  1840}),
      tiled<BlockTile<Warp<16, 16>, 1, 1, 8, 64, 4, 4>>(           {1.70, 1.62,  917,  2310}),
      tiled<BlockTile<Warp<32,  8>, 1, 1, 4, 32, 4, 8>>(           {3.10, 2.48,  375,  2220}),
      tiled<BlockTile<Warp< 8, 32>, 1, 1, 4, 32, 4, 8>>(           {1.55, 3.54,  538,  2100}),
      tiled<BlockTile<Warp< 8,  8>, 1, 1, 8, 64, 4, 6>>(           {1.64, 1.05,  653,  2080}),
      staged<float, 8, 8, 1, 256, 2>(                              {1.16,  139, 81.9,  1860}),
      staged<float, 4, 4, 2, 256, 5>(                              {3.48, 15.9, 34.3,  2010}),
      staged<float, 4, 4, 1, 256, 5>(                              {3.97, 43.6, 39.7,  1720}),
      staged<float, 2, 2, 1, 256, 6>(                              {1.89, 1.43, 15.8,  2080}),
      staged<float, 4, 1, 1, 256, 6>(                              {1.81, 8.46, 17.7,  2330}),
      staged<float, 1, 4, 1, 256, 6>(                              {1.87, 7.70, 17.1,  2190}),
      interleaved<float, 8, 8, 512, 1>(                            {0.90, 11.7,  318,  1450}),
      interleaved<float, 6, 6, 512, 1>(                            {1.83, 11.2, 72.2,  2120}),
      interleaved<float, 5, 5, 512, 2>(                            {3.00, 3.94, 43.5,  1780}),
      interleaved<float, 4, 4, 512, 2>(                            {1.44, 7.43, 9.40,  1760}),

      in_order<BlockTile<Warp<32, 64>, 4, 2, 1, 16, 3, 1, per_order>>({14.7, 76.7, 1765, 3950}),
      in_order<BlockTile<Warp<32, 32>, 2, 4, 1, 16, 4, 2, per_order>>({33.9, 20.7, 1697, 3820}),
      in_order<BlockTile<Warp<32, 32>, 2, 4, 1, 32, 3, 1, per_order>>({14.6, 38.5, 2213, 3390}),
      in_order<BlockTile<Warp<32, 32>, 2, 2, 1, 16, 3, 5>>(           {16.7, 21.3,  481, 3960}),
      in_order<BlockTile<Warp<16, 32>, 1, 4, 1, 16, 3, 5>>(           {8.60, 13.1,  307, 3890}),
      in_order<BlockTile<Warp<16, 32>, 2, 2, 1, 32, 3, 4>>(           {9.77, 9.09,  547, 3830}),
      in_order<BlockTile<Warp<32, 16>, 2, 2, 1, 32, 3, 4>>(           {12.1, 9.34,  142, 4050}),
      in_order<BlockTile<Warp<16, 16>, 2, 2, 1, 32, 4, 4>>(           {8.06, 2.95,    1, 4150}),
      in_order<BlockTile<Warp<16, 16>, 1, 1, 1, 16, 3, 20>>(          {2.02, 7.79,    0, 4030}),
      in_order<BlockTile<Warp<8, 16>, 2, 1, 1, 32, 3, 12>>(           {2.93, 4.27,   12, 3820}),
      in_order<BlockTile<Warp<4, 16>, 1, 2, 1, 32, 5, 8>>(            {3.51, 3.21,    0, 3950}),
      in_order<BlockTile<Warp<4, 8>, 2, 2, 1, 64, 4, 8>>(             {5.44, 0.79,    0, 4210}),
      in_order<BlockTile<Warp<16, 32>, 4, 2, 1, 32, 3, 2, per_order>>({19.6, 11.7, 1099, 3660})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmBatch<float>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
