#include <viewkit/detail/reduce/check_offsets.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_SPACES(template, fault_in)

}  // namespace viewkit::detail::reduce
