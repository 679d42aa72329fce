#include <viewkit/detail/vector/axpby.hpp>

namespace viewkit::detail::vector {

VIEWKIT_FOR_SCALARS(template, run_update)

}  // namespace viewkit::detail::vector
