#include <viewkit/detail/random/fill.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_SPACES_WITH(template, write_values, VIEWKIT_SCALAR)
VIEWKIT_FOR_SPACES_WITH(template, write_values, VIEWKIT_SCALAR, Iota<std::int64_t>)
VIEWKIT_FOR_SPACES_WITH(template, write_values, VIEWKIT_SCALAR, RandomGenerator<Uniform>)
VIEWKIT_FOR_SPACES_WITH(template, write_values, VIEWKIT_SCALAR, RandomGenerator<Normal>)
VIEWKIT_FOR_SPACES_WITH(template, write_values, VIEWKIT_SCALAR, RandomGenerator<RandomSign>)

}  // namespace viewkit::detail
