#include <viewkit/detail/vector/norm.hpp>

namespace viewkit::detail::vector {

VIEWKIT_FOR_SCALARS(template, norm_total)
VIEWKIT_FOR_SCALARS(template, norms_along)

}  // namespace viewkit::detail::vector
