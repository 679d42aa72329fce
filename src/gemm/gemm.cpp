#include <viewkit/detail/gemm/batched.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_SCALARS(template, run_gemm)
VIEWKIT_FOR_SCALARS(template, run_batched_gemm)

}  // namespace viewkit::detail
