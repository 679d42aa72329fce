#include <viewkit/detail/random/fill.hpp>
#include <viewkit/detail/random/segments.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_FILL, template)
VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_SEGMENTS, template)

}  // namespace viewkit::detail
