#include "cuda/solve/kernels.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<Complex<float>>() {
  return solve_table_for<Complex<float>, 4, 8>();
}

}  // namespace viewkit::detail::cuda
