#include <viewkit/detail/random/fill.hpp>
#include <viewkit/detail/random/segments.hpp>

namespace viewkit::detail {

VIEWKIT_FOR_SCALARS(template, write_values)
VIEWKIT_FOR_SCALARS_WITH(template, write_values, Iota<std::int64_t>)
VIEWKIT_FOR_SCALARS_WITH(template, write_values, RandomGenerator<Uniform>)
VIEWKIT_FOR_SCALARS_WITH(template, write_values, RandomGenerator<Normal>)
VIEWKIT_FOR_SCALARS_WITH(template, write_values, RandomGenerator<RandomSign>)
VIEWKIT_FOR_SPACES(template, write_segments)

}  // namespace viewkit::detail
