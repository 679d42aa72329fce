#include <viewkit/detail/reduce/along.hpp>
#include <viewkit/detail/reduce/find_extremes.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_SPACES_WITH(template, number_extremes, float)
VIEWKIT_FOR_SPACES_WITH(template, number_extremes, double)
VIEWKIT_FOR_SPACES_WITH(template, intervals_along, float)
VIEWKIT_FOR_SPACES_WITH(template, intervals_along, double)

}  // namespace viewkit::detail::reduce
