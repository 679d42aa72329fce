// The tuning table for complex types. planner.hpp says what the costs mean, and gemm_tile.cuh the
// sizes.
#include "cuda/fma_engine.cuh"
#include "cuda/gemm_launch.cuh"
#include "cuda/mma_engine.cuh"

namespace viewkit::detail::cuda {

template <>
const Planner& planner<Complex<float>>() {
  static const Planner table(
      {tile_kernel<Tile<FmaEngine<Complex<float>, 32, 32>, 2, 2, 1, 8, 4, 4>>(
          {80, 90, 1000, 2000})});
  return table;
}

VIEWKIT_INSTANTIATE_CUDA_GEMM(Complex<float>)

template <>
const Planner& planner<Complex<double>>() {
  static const Planner table(
      {tile_kernel<Tile<MmaEngine<Complex<double>, 32, 32>, 2, 2, 1, 8, 4, 2>>(
          {80, 90, 1000, 2000})});
  return table;
}

VIEWKIT_INSTANTIATE_CUDA_GEMM(Complex<double>)

}  // namespace viewkit::detail::cuda
