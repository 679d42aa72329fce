#include <viewkit/detail/lines/band_dispatch.hpp>

#if VIEWKIT_WITH_CUDA_KERNELS
#include "bands/cuda.hpp"
#endif

namespace viewkit::detail::lines {

VIEWKIT_FOR_SPACES_WITH(template, solve_bands, VIEWKIT_SCALAR)

#if VIEWKIT_WITH_CUDA_KERNELS
VIEWKIT_INSTANTIATE(template, ran_on_band_kernel<Kokkos::Cuda, StrictOf<Aligned<VIEWKIT_SCALAR>>>)
#endif

}  // namespace viewkit::detail::lines
