#include <viewkit/detail/gemm/gemv_arithmetic.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_SCALARS(template, run_reproducible)
VIEWKIT_FOR_SCALARS(template, run_reproducible_gemv)

}  // namespace viewkit::detail
