#include <viewkit/detail/reduce/rows.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_SCALARS(template, row_dots)

}  // namespace viewkit::detail::reduce
