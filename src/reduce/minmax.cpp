#include <viewkit/detail/reduce/find_extremes.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_EXTREMES, float, template)
VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_EXTREMES, double, template)

}  // namespace viewkit::detail::reduce
