#include <viewkit/detail/reduce/rows.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_ROW_DOTS, )

}  // namespace viewkit::detail::reduce
