// The tuning table for double. planner.hpp says what the costs mean, and gemm_tile.cuh the sizes.
#include "cuda/gemm_launch.cuh"
#include "cuda/mma_engine.cuh"

namespace viewkit::detail::cuda {

template <>
const Planner& planner<double>() {
  static const Planner table(
      {tile_kernel<Tile<MmaEngine<double, 32, 64>, 2, 2, 1, 16, 3, 2>>({40, 45, 1000, 2000}),
       tile_kernel<Tile<MmaEngine<double, 16, 16>, 1, 1, 8, 64, 3, 4>>({4, 8, 100, 2000})});
  return table;
}

VIEWKIT_INSTANTIATE_CUDA_GEMM(double)

}  // namespace viewkit::detail::cuda
