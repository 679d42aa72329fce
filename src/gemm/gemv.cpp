#include <viewkit/detail/gemm/gemv.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_SCALARS(template, run_gemv)

}  // namespace viewkit::detail
