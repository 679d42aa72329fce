#include <viewkit/detail/solve/dispatch.hpp>

#if VIEWKIT_WITH_CUDA_KERNELS
#include "solve/cuda.hpp"
#endif

namespace viewkit::detail::solve {

VIEWKIT_FOR_SPACES_WITH(template, run_batch, VIEWKIT_SCALAR)

#if VIEWKIT_WITH_CUDA_KERNELS
VIEWKIT_INSTANTIATE(template, ran_on_cuda_kernels<Kokkos::Cuda, Aligned<VIEWKIT_SCALAR>>)
#endif

}  // namespace viewkit::detail::solve
