#include <viewkit/detail/reduce/rows.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_ROW_DOTS, template)

}  // namespace viewkit::detail::reduce
