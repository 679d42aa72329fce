#include <viewkit/detail/vector/axpby.hpp>
#include <viewkit/detail/vector/norm.hpp>

namespace viewkit::detail::vector {

VIEWKIT_FOR_SPACES_WITH(template, run_update, VIEWKIT_SCALAR)
VIEWKIT_FOR_SPACES_WITH(template, norm_total, VIEWKIT_SCALAR)
VIEWKIT_FOR_SPACES_WITH(template, norms_along, VIEWKIT_SCALAR)

}  // namespace viewkit::detail::vector
