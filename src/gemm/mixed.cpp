#include <viewkit/detail/gemm/mixed.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_SCALARS(template, run_mixed)
VIEWKIT_FOR_SPACES_WITH(template, run_mixed, float, Float16)
VIEWKIT_FOR_SPACES_WITH(template, run_mixed, float, BFloat16)

}  // namespace viewkit::detail
