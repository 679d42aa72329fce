#include <viewkit/detail/reduce/totals.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_SCALARS(template, dot_total)
VIEWKIT_FOR_SCALARS(template, sum_total)
VIEWKIT_FOR_SCALARS(template, dot_into)

}  // namespace viewkit::detail::reduce
