#include <viewkit/detail/solve/dispatch.hpp>

namespace viewkit::detail::solve {

VIEWKIT_FOR_SCALARS(template, run_batch)

}  // namespace viewkit::detail::solve
