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
      interleaved<Float, 4, 4, 512, 1>(                                 {5.00, 63.1, 69.8,  1700}),

      in_order<BlockTile<FloatWarp<32, 64>, 2, 2, 1, 8, 4, 2, per_order>>({91.5,  244, 2695, 6410}),
      in_order<BlockTile<FloatWarp<32, 32>, 2, 2, 1, 8, 4, 3, per_order>>({70.8, 51.6, 1655, 4500}),
      in_order<BlockTile<FloatWarp<16, 16>, 2, 2, 1, 16, 4, 4>>(          {21.0, 18.7,  164, 3680}),
      in_order<BlockTile<FloatWarp<16, 16>, 1, 1, 1, 16, 3, 12>>(         {4.89, 28.0,   19, 3430}),
      in_order<BlockTile<FloatWarp<8, 8>, 2, 2, 1, 32, 4, 6>>(            {6.94, 7.55,  146, 3870}),
      in_order<BlockTile<FloatWarp<8, 8>, 2, 1, 1, 32, 3, 8>>(            {3.31, 8.34,  101, 3800})});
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
      interleaved<Double, 4, 4, 256, 2>(                                 {4.34, 59.9, 24.3,  2780}),

      in_order<BlockTile<DoubleWarp<32, 32>, 2, 4, 1, 8, 4, 1, per_order>>( {0.50,  135, 3933, 5010}),
      in_order<BlockTile<DoubleWarp<32, 16>, 2, 4, 1, 16, 4, 1, per_order>>({14.1, 60.2, 2740, 3400}),
      in_order<BlockTile<DoubleWarp<16, 16>, 2, 2, 1, 16, 3, 3>>(           {14.1, 17.6,   26, 3830}),
      in_order<BlockTile<DoubleWarp<16, 16>, 1, 1, 1, 16, 3, 8>>(           {4.34, 26.2,    0, 3530}),
      in_order<BlockTile<FmaEngine<Double, 16, 16>, 2, 2, 1, 8, 3, 4>>(     {45.9, 18.3,   35, 3980}),
      in_order<BlockTile<FmaEngine<Double, 4, 8>, 2, 2, 1, 32, 3, 6>>(      {8.56, 6.61,    0, 3780})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmBatch<Float>&, const GemmPlan&, void*, cudaStream_t);
template void launch_gemm(const GemmBatch<Double>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
