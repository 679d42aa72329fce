#include "cuda/solve/systems.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<solve::Systems<Complex<float>>>() {
  return systems_table<Complex<float>, 4, 8>();
}

}  // namespace viewkit::detail::cuda
