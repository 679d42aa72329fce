#include <viewkit/detail/reduce/find_extremes.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_EACH_SPACE(VIEWKIT_NUMBER_EXTREMES, float, )
VIEWKIT_FOR_EACH_SPACE(VIEWKIT_NUMBER_EXTREMES, double, )

}  // namespace viewkit::detail::reduce
