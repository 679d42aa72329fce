#include "cuda/solve/factorisations.cuh"
#include "cuda/solve/systems.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<solve::Systems<StrictOf<Complex<float>>>>() {
  return systems_table<StrictOf<Complex<float>>, 4, 8>();
}

VIEWKIT_INSTANTIATE_TABLES(StrictOf<Complex<float>>);

}  // namespace viewkit::detail::cuda
