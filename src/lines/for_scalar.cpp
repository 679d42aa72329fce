#include <viewkit/detail/lines/dispatch.hpp>

#if VIEWKIT_WITH_CUDA_KERNELS
#include "lines/cuda.hpp"
#endif

namespace viewkit::detail::lines {

VIEWKIT_FOR_SPACES_WITH(template, solve_lines, VIEWKIT_SCALAR, VIEWKIT_SCALAR)

}  // namespace viewkit::detail::lines
