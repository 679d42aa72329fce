#include "cuda/solve/factorisations.cuh"
#include "cuda/solve/systems.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<solve::Systems<StrictOf<double>>>() {
  return systems_table<StrictOf<double>, 3, 4, 6, 8, 10, 12, 14>();
}

VIEWKIT_INSTANTIATE_TABLES(StrictOf<double>);

}  // namespace viewkit::detail::cuda
