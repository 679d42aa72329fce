#include <viewkit/detail/fill_kernel.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_FILL, template)

}  // namespace viewkit::detail
