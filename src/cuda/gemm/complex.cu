// The kernels for the complex types, and their costs on an NVIDIA H200 with CUDA 13.0.
#include "cuda/gemm/fma_engine.cuh"
#include "cuda/gemm/launch.cuh"
#include "cuda/gemm/mma_engine.cuh"

namespace viewkit::detail::cuda {

template <int rows, int columns>
using FloatWarp = FmaEngine<Complex<float>, rows, columns>;
template <int rows, int columns>
using DoubleWarp = MmaEngine<Complex<double>, rows, columns>;

// clang-format off
template <>
const Planner& planner<Complex<float>>() {
  static const Planner& table = *new Planner({
      //                                       warps    depth, stages,  term   lone  tile  latency
      //                                                  resident
      tile_kernel<BlockTile<FloatWarp<32, 64>, 2, 2, 1,  8, 4, 2>>({184.0, 230.0, 796, 1630}),
      tile_kernel<BlockTile<FloatWarp<16, 32>, 2, 1, 2, 16, 4, 4>>({ 25.7,  30.0,  70, 2090}),
      tile_kernel<BlockTile<FloatWarp<16, 16>, 1, 1, 4, 32, 4, 6>>({  7.6,   9.5,  11, 2400})});
  return table;
}

template <>
const Planner& planner<Complex<double>>() {
  static const Planner& table = *new Planner({
      tile_kernel<BlockTile<DoubleWarp<32, 32>, 2, 2, 1,  8, 4, 2>>({92.6, 96.2, 84, 1890}),
      tile_kernel<BlockTile<DoubleWarp<16, 16>, 2, 2, 1, 16, 3, 4>>({34.0, 37.3, 46, 3220}),
      tile_kernel<BlockTile<DoubleWarp<16, 16>, 1, 1, 4, 32, 3, 4>>({22.3, 24.0, 20, 2400})});
  return table;
}
// clang-format on

template void launch_gemm(const GemmProblem<Complex<float>>&, const GemmPlan&, void*, cudaStream_t);
template void launch_gemm(const GemmProblem<Complex<double>>&, const GemmPlan&, void*,
                          cudaStream_t);

}  // namespace viewkit::detail::cuda
