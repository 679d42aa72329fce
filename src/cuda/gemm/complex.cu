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
      tiled<BlockTile<FloatWarp<32, 64>, 2, 2, 1,  8, 4, 2, per_order>>({28.5,  337,  187, 13800}),
      tiled<BlockTile<FloatWarp<32, 32>, 2, 2, 1,  8, 4, 3, per_order>>({77.6, 58.4, 1680,  3020}),
      tiled<BlockTile<FloatWarp<16, 32>, 2, 1, 2, 16, 4, 4>>(           {19.8, 13.7,  385,  2580}),
      tiled<BlockTile<FloatWarp<16, 16>, 1, 1, 4, 32, 4, 6>>(           {4.57, 4.86,  419,  2300}),
      staged<Float, 4, 2, 1, 256, 4>(                                   {6.57, 30.6, 26.9,  2380}),
      interleaved<Float, 4, 4, 512, 1>(                                 {5.00, 63.1, 69.8,  1700})});
  // clang-format on
  return table;
}

template <>
const Planner& planner<Double>() {
  // clang-format off
  static const Planner& table = *new Planner({
      tiled<BlockTile<DoubleWarp<32, 32>, 2, 2, 1,  8, 4, 2>>(           {42.7, 81.5,  297,  4920}),
      tiled<BlockTile<DoubleWarp<32, 32>, 2, 2, 1,  8, 4, 2, per_order>>({43.8, 50.3, 2560,  3760}),
      tiled<BlockTile<DoubleWarp<16, 16>, 2, 2, 1, 16, 3, 4>>(           {9.94, 29.5,  639,  1550}),
      tiled<BlockTile<DoubleWarp<16, 16>, 1, 1, 4, 32, 3, 4>>(           {3.48, 5.01,  541,  1720}),
      staged<Double, 2, 2, 1, 256, 4>(                                   {9.73, 29.2, 83.5,  1520}),
      interleaved<Double, 4, 4, 256, 2>(                                 {4.34, 59.9, 24.3,  2780})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmBatch<Float>&, const GemmPlan&, void*, cudaStream_t);
template void launch_gemm(const GemmBatch<Double>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
