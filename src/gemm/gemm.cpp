#include <viewkit/detail/gemm/batched.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_GEMM, template)
VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_BATCHED_GEMM, template)

}  // namespace viewkit::detail
