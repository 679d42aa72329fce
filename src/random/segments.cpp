#include <viewkit/detail/random/segments.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_SPACES(template, write_segments)

}  // namespace viewkit::detail
