#include "cuda/solve/factorisations.cuh"
#include "cuda/solve/systems.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<solve::Systems<StrictOf<float>>>() {
  return systems_table<StrictOf<float>, 3, 4, 6, 8, 10, 12, 14, 16>();
}

VIEWKIT_INSTANTIATE_TABLES(StrictOf<float>);

}  // namespace viewkit::detail::cuda
