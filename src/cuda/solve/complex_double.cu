#include "cuda/solve/kernels.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<Complex<double>>() {
  return solve_table_for<Complex<double>, 4, 6>();
}

}  // namespace viewkit::detail::cuda
