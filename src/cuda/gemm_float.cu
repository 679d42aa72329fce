// The tuning table for float. planner.hpp says what the costs mean, and gemm_tile.cuh the sizes.
#include "cuda/fma_engine.cuh"
#include "cuda/gemm_launch.cuh"

namespace viewkit::detail::cuda {

template <>
const Planner& planner<float>() {
  static const Planner table(
      {tile_kernel<Tile<FmaEngine<float, 64, 64>, 2, 2, 1, 8, 4, 2>>({80, 90, 1000, 2000}),
       tile_kernel<Tile<FmaEngine<float, 16, 16>, 1, 1, 8, 64, 4, 4>>({4, 8, 100, 2000})});
  return table;
}

VIEWKIT_INSTANTIATE_CUDA_GEMM(float)

}  // namespace viewkit::detail::cuda
