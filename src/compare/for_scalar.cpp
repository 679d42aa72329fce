#include <viewkit/detail/compare/kernel.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_SPACES_WITH(template, launch_compare, VIEWKIT_SCALAR)

}  // namespace viewkit::detail
