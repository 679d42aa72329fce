#include <viewkit/detail/solve/dispatch.hpp>
#include <viewkit/detail/solve/least_squares.hpp>
#include <viewkit/detail/solve/svd.hpp>
#include <viewkit/detail/solve/systems.hpp>

#if VIEWKIT_WITH_CUDA_KERNELS
#include "solve/cuda.hpp"
#endif

namespace viewkit::detail::solve {

#define VIEWKIT_DEFINE_RUN(Algorithm, T) VIEWKIT_FOR_SPACES_WITH(template, run_batch, Algorithm<T>)
VIEWKIT_FOR_ALGORITHMS(VIEWKIT_DEFINE_RUN, VIEWKIT_SCALAR)
#undef VIEWKIT_DEFINE_RUN

#if VIEWKIT_WITH_CUDA_KERNELS
#define VIEWKIT_DEFINE_CUDA_RUN(Algorithm, T) \
  VIEWKIT_INSTANTIATE(template, ran_on_cuda_kernels<Kokkos::Cuda, Algorithm<T>>)
VIEWKIT_FOR_ALGORITHMS(VIEWKIT_DEFINE_CUDA_RUN, Aligned<VIEWKIT_SCALAR>)
VIEWKIT_FOR_ALGORITHMS(VIEWKIT_DEFINE_CUDA_RUN, StrictOf<Aligned<VIEWKIT_SCALAR>>)
#undef VIEWKIT_DEFINE_CUDA_RUN
#endif

}  // namespace viewkit::detail::solve
