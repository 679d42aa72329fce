#include <viewkit/detail/reduce/check_offsets.hpp>
#include <viewkit/detail/reduce/segments.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_SEGMENT_DOTS, template)
VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_FAULT_IN, template)

}  // namespace viewkit::detail::reduce
