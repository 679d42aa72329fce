#include <viewkit/detail/reduce/find_extremes.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_SPACES_WITH(template, number_extremes, float)
VIEWKIT_FOR_SPACES_WITH(template, number_extremes, double)

}  // namespace viewkit::detail::reduce
