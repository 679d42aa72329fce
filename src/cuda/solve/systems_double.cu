#include "cuda/solve/systems.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<solve::Systems<double>>() {
  return systems_table<double, 3, 4, 6, 8, 10, 12, 14>();
}

}  // namespace viewkit::detail::cuda
