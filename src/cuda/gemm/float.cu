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
      tiled<BlockTile<Warp<64, 64>, 2, 2, 1,  8, 4, 2, per_order>>({33.7,  113, 4800,  5060}),
      tiled<BlockTile<Warp<64, 64>, 1, 2, 4, 32, 3, 1, per_order>>({12.1, 35.9,  124,  5060}),
      tiled<BlockTile<Warp<32, 64>, 2, 2, 1,  8, 4, 4, per_order>>({32.1, 26.4, 1600,  1970}),
      tiled<BlockTile<Warp<32, 64>, 4, 1, 1, 16, 3, 4>>(           {31.2, 50.7, 1230,  2580}),
      tiled<BlockTile<Warp<32, 64>, 2, 1, 4, 32, 3, 2>>(           {20.9, 5.17,  896,  2300}),
      tiled<BlockTile<Warp<32, 32>, 2, 2, 1, 16, 3, 6>>(           {17.2, 26.0,  206,  2290}),
      tiled<BlockTile<Warp<32, 32>, 2, 1, 2, 32, 3, 5>>(           {8.94, 15.5, 42.8,  2600}),
      tiled<BlockTile<Warp<32, 32>, 1, 2, 2, 32, 3, 5>>(           {8.85, 14.2,  261,  2470}),
      tiled<BlockTile<Warp<16, 32>, 1, 4, 1, 16, 3, 6>>(           {9.73, 14.8, 44.3,  2040}),
      tiled<BlockTile<Warp<32, 32>, 1, 1, 4, 32, 4, 4>>(           {3.36, 6.69,  513,  1650}),
      tiled<BlockTile<Warp<32, 16>, 2, 1, 2, 32, 3, 6>>(           {5.09, 15.5, 65.2,  1850}),
      tiled<BlockTile<Warp<16, 16>, 1, 1, 8, 64, 4, 4>>(           {1.82, 1.66,  256,  2330}),
      tiled<BlockTile<Warp<32,  8>, 1, 1, 4, 32, 4, 8>>(           {3.24, 2.40, 68.0,  2220}),
      tiled<BlockTile<Warp< 8, 32>, 1, 1, 4, 32, 4, 8>>(           {1.64, 3.57,  200,  2120}),
      tiled<BlockTile<Warp< 8,  8>, 1, 1, 8, 64, 4, 6>>(           {1.66, 1.16, 47.7,  2060}),
      staged<float, 8, 8, 1, 256, 2>(                              {1.37,  139, 79.5,  1910}),
      staged<float, 4, 4, 2, 256, 5>(                              {3.54, 18.2, 35.9,  1920}),
      staged<float, 4, 4, 1, 256, 5>(                              {4.02, 47.5, 40.4,  1670}),
      staged<float, 2, 2, 1, 256, 6>(                              {1.94, 1.81, 15.9,  2000}),
      staged<float, 4, 1, 1, 256, 6>(                              {1.78, 9.07, 18.0,  2270}),
      staged<float, 1, 4, 1, 256, 6>(                              {1.95, 8.16, 16.8,  2110}),
      interleaved<float, 8, 8, 512, 1>(                            {0.66, 14.1,  334,  1380}),
      interleaved<float, 6, 6, 512, 1>(                            {1.93, 13.9, 73.4,  2150}),
      interleaved<float, 5, 5, 512, 2>(                            {3.07, 3.79, 49.7,  1720}),
      interleaved<float, 4, 4, 512, 2>(                            {1.53, 5.61, 17.5,  1660})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmBatch<float>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
