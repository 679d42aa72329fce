// The kernels for the complex types, and their KernelCosts on an NVIDIA H200 with CUDA 13.0.
#include "cuda/gemm/launch.cuh"
#include "cuda/gemm/mma_engine.cuh"

namespace viewkit::detail::cuda {

using Float = Complex<float>;
using Double = Complex<double>;

template <int rows, int columns>
using FloatWarp = FmaEngine<Float, rows, columns>;
template <int rows, int columns>
using DoubleWarp = MmaEngine<Double, rows, columns>;

constexpr MainLoop per_order = MainLoop::per_order;

template <>
const Planner& planner<Float>() {
  // clang-format off
  static const Planner& table = *new Planner({
      tiled<BlockTile<FloatWarp<32, 64>, 2, 2, 1,  8, 4, 2, per_order>>({30.8,  339,  205, 14400}),
      tiled<BlockTile<FloatWarp<32, 32>, 2, 2, 1,  8, 4, 3, per_order>>({79.0, 58.2, 1470,  3130}),
      tiled<BlockTile<FloatWarp<16, 32>, 2, 1, 2, 16, 4, 4>>(           {20.4, 14.0,  106,  2560}),
      tiled<BlockTile<FloatWarp<16, 16>, 1, 1, 4, 32, 4, 6>>(           {4.88, 5.29,  123,  2230}),
      staged<Float, 4, 2, 1, 256, 4>(                                   {6.51, 33.1, 27.9,  2380}),
      interleaved<Float, 4, 4, 512, 1>(                                 {5.01, 64.8, 63.8,  1880})});
  // clang-format on
  return table;
}

template <>
const Planner& planner<Double>() {
  // clang-format off
  static const Planner& table = *new Planner({
      tiled<BlockTile<DoubleWarp<32, 32>, 2, 2, 1,  8, 4, 2>>(           {47.3, 84.4,  214,  4920}),
      tiled<BlockTile<DoubleWarp<32, 32>, 2, 2, 1,  8, 4, 2, per_order>>({47.1, 55.0, 2650,  3440}),
      tiled<BlockTile<DoubleWarp<16, 16>, 2, 2, 1, 16, 3, 4>>(           {12.2, 29.6,  334,  1520}),
      tiled<BlockTile<DoubleWarp<16, 16>, 1, 1, 4, 32, 3, 4>>(           {4.79, 4.83,  105,  1780}),
      staged<Double, 2, 2, 1, 256, 4>(                                   {10.0, 32.7, 84.9,  1490}),
      interleaved<Double, 4, 4, 256, 2>(                                 {5.18, 48.5, 29.0,  2820})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmBatch<Float>&, const GemmPlan&, void*, cudaStream_t);
template void launch_gemm(const GemmBatch<Double>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
