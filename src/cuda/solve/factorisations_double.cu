#include "cuda/solve/factorisations.cuh"

namespace viewkit::detail::cuda {

VIEWKIT_INSTANTIATE_TABLES(double);

}  // namespace viewkit::detail::cuda
