#include "cuda/solve/kernels.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<double>() {
  return solve_table_for<double, 3, 4, 6, 8, 10, 12, 14>();
}

}  // namespace viewkit::detail::cuda
