#include <viewkit/detail/reduce/along.hpp>
#include <viewkit/detail/reduce/inner_products.hpp>
#include <viewkit/detail/reduce/rows.hpp>
#include <viewkit/detail/reduce/segments.hpp>
#include <viewkit/detail/reduce/totals.hpp>

namespace viewkit::detail::reduce {

VIEWKIT_FOR_SPACES_WITH(template, dot_total, VIEWKIT_SCALAR)
VIEWKIT_FOR_SPACES_WITH(template, sum_total, VIEWKIT_SCALAR)
VIEWKIT_FOR_SPACES_WITH(template, dot_into, VIEWKIT_SCALAR)
VIEWKIT_FOR_SPACES_WITH(template, sums_along, VIEWKIT_SCALAR)
VIEWKIT_FOR_SPACES_WITH(template, dots_along, VIEWKIT_SCALAR)
VIEWKIT_FOR_SPACES_WITH(template, row_dots, VIEWKIT_SCALAR)
VIEWKIT_FOR_SPACES_WITH(template, segment_dots, VIEWKIT_SCALAR)
VIEWKIT_INSTANTIATE(template,
                    ran_on_microkernels<Kokkos::DefaultHostExecutionSpace, VIEWKIT_SCALAR>)

}  // namespace viewkit::detail::reduce
