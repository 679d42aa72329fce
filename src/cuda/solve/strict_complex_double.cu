#include "cuda/solve/factorisations.cuh"
#include "cuda/solve/systems.cuh"

namespace viewkit::detail::cuda {

template <>
const SolveTable& solve_table<solve::Systems<StrictOf<Complex<double>>>>() {
  return systems_table<StrictOf<Complex<double>>, 4, 6>();
}

VIEWKIT_INSTANTIATE_TABLES(StrictOf<Complex<double>>);

}  // namespace viewkit::detail::cuda
