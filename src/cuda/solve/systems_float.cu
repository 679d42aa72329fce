#include "cuda/solve/systems.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<solve::Systems<float>>() {
  return systems_table<float, 3, 4, 6, 8, 10, 12, 14, 16>();
}

}  // namespace viewkit::detail::cuda
