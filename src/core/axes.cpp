#include <algorithm>

#include <viewkit/detail/core/axes.hpp>

namespace viewkit::detail {

Axes Axes::of(const Shape& x, const Shape& y, const Shape& out) {
  if (x.rank == 1 && x.extents[0] > 1)  // A short call would notice the general case.
    return {1, {{x.extents[0], {x.strides[0], y.strides[0], out.strides[0]}}}};
  Shape guide = x;
  for (int d = 0; d < x.rank; ++d) guide.strides[d] = Axis{1, {x.strides[d], y.strides[d]}}.pace();
  const auto ordered = [&](const Shape& shape) {
    Shape result = guide;
    std::copy_n(shape.strides, x.rank, result.strides);
    return result.in_memory_order_of(guide);
  };
  const auto shapes = merged<3>({ordered(x), ordered(y), ordered(out)});

  Axes axes;
  axes.rank = shapes[0].rank;
  for (int d = 0; d < axes.rank; ++d) {
    axes.at[axes.rank - 1 - d] = {
        shapes[0].extents[d], {shapes[0].strides[d], shapes[1].strides[d], shapes[2].strides[d]}};
  }
  return axes;
}

Index Axes::size() const {
  Index product = 1;
  for (int d = 0; d < rank; ++d) product *= at[d].extent;
  return product;
}

int Axes::first_long_axis(Index enough) const {
  int best = 0;
  for (int d = 1; d < rank && at[best].extent < enough; ++d) {
    if (at[d].extent > at[best].extent) best = d;
  }
  return best;
}

Axes Axes::reversed() const {
  Shape x{rank}, y{rank};
  for (int d = 0; d < rank; ++d) {
    x.extents[d] = at[d].extent;
    x.strides[d] = at[d].step.y;
    y.strides[d] = at[d].step.x;
  }
  return of(x, y, {});
}

Axis Axes::take(int axis) {
  const Axis taken = at[axis];
  std::copy(at + axis + 1, at + rank, at + axis);
  at[rank - 1] = {};
  rank = greater(rank - 1, 1);
  return taken;
}

}  // namespace viewkit::detail
