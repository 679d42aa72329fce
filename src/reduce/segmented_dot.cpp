#include <viewkit/detail/reduce/check_offsets.hpp>
#include <viewkit/detail/reduce/segments.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_SCALARS(template, segment_dots)
VIEWKIT_FOR_SPACES(template, fault_in)

}  // namespace viewkit::detail::reduce
