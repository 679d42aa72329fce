#include "cuda/solve/factorisations.cuh"

namespace viewkit::detail::cuda {

VIEWKIT_INSTANTIATE_TABLES(Complex<double>);

}  // namespace viewkit::detail::cuda
