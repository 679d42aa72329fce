#include <viewkit/detail/copy/copy.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_SPACES(template, copy_words)
VIEWKIT_FOR_SPACES(template, copy_raw)

}  // namespace viewkit::detail
