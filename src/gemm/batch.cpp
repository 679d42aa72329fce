#include <viewkit/detail/gemm/batch.hpp>

#include <algorithm>

namespace viewkit::detail {

std::optional<Shape> broadcast(const Shape& from, const Shape& to) {
  Shape result = to;
  for (int d = 0; d < to.rank; ++d) {
    const int own = d - (to.rank - from.rank);
    const bool is_shared = own < 0 || from.extents[own] == 1;
    if (!is_shared && from.extents[own] != to.extents[d]) return std::nullopt;
    result.strides[d] = is_shared ? 0 : from.strides[own];
  }
  return result;
}

ProductAxes ProductAxes::of(const Shape& a, const Shape& b, const Shape& c) {
  const auto [out, x, y] = merged_in_memory_order(c, a, b);
  ProductAxes roles;
  Axes& batch = roles.batch;
  batch.rank = 0;
  for (int d = out.rank - 1; d >= 0; --d) {
    const Axis axis{out.extents[d], {x.strides[d], y.strides[d], out.strides[d]}};
    if (axis.step.x == 0 && roles.columns.extent == 1) {
      roles.columns = axis;
    } else if (axis.step.y == 0 && roles.rows.extent == 1) {
      roles.rows = axis;
    } else {
      batch.at[batch.rank++] = axis;
    }
  }
  batch.rank = greater(batch.rank, 1);

  // A short line would leave a kernel too few problems to take together.
  constexpr Index enough = 8;
  Axis* const line = batch.at + batch.first_long_axis(enough);
  std::rotate(batch.at, line, line + 1);
  return roles;
}

}  // namespace viewkit::detail
