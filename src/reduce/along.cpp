#include <viewkit/detail/reduce/along.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_SCALARS(template, sums_along)
VIEWKIT_FOR_SCALARS(template, dots_along)
VIEWKIT_FOR_SPACES_WITH(template, intervals_along, float)
VIEWKIT_FOR_SPACES_WITH(template, intervals_along, double)

}  // namespace viewkit::detail::reduce
