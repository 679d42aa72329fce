#include <viewkit/detail/reduce/check_offsets.hpp>
#include <viewkit/detail/reduce/segments.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_SEGMENT_DOTS, )
VIEWKIT_FOR_EACH_SPACE(VIEWKIT_FAULT_IN, )

}  // namespace viewkit::detail::reduce
