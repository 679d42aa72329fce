#include "cuda/solve/factorisations.cuh"

namespace viewkit::detail::cuda {

VIEWKIT_INSTANTIATE_TABLES(float);

}  // namespace viewkit::detail::cuda
