#include <viewkit/detail/reduce/totals.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_TOTALS, template)

}  // namespace viewkit::detail::reduce
