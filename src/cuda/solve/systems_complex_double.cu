#include "cuda/solve/systems.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<solve::Systems<Complex<double>>>() {
  return systems_table<Complex<double>, 4, 6>();
}

}  // namespace viewkit::detail::cuda
