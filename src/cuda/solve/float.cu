#include "cuda/solve/kernels.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<float>() {
  return solve_table_for<float, 3, 4, 6, 8, 10, 12, 14, 16>();
}

}  // namespace viewkit::detail::cuda
