#include <viewkit/detail/random/blocks.hpp>

#include <algorithm>

#include <viewkit/detail/core/raw_view.hpp>
#include <viewkit/detail/random/philox.hpp>

namespace viewkit::detail {

FillBlocks::FillBlocks(const Shape& shape, Index capacity)
    : view(shape.merged()), positions(packed(view)), block(view), grid(view) {
  const int last = view.rank - 1;
  const auto finest =
      static_cast<int>(std::min_element(view.strides, view.strides + view.rank) - view.strides);
  const Index runs = lesser(view.extents[finest], most_runs);
  if (runs * positions.strides[finest] > capacity) run_axis = finest;

  // Once an axis is cut, more of those before it would not continue the run.
  Index room = run_axis < 0 ? capacity : capacity / runs - group_size, length = 1;
  for (int d = last; d >= 0; --d) {
    block.extents[d] = d == run_axis ? runs : lesser(view.extents[d], room);
    // An odd multiple of the gap avoids conflicts in the cache.
    block.strides[d] = d == run_axis ? round_up(length + group_size, gap) | gap : length;
    grid.extents[d] = divide_up(view.extents[d], block.extents[d]);
    room = block.extents[d] < view.extents[d] ? 1 : greater<Index>(room / block.extents[d], 1);
    length *= block.extents[d];
  }
}

FillBlocks::Block FillBlocks::operator[](Index number) const {
  Block found{0, 0, {}, 1, {}};
  Shape part = view;
  for (int d = view.rank - 1; d >= 0; number /= grid.extents[d--]) {
    const Index first = number % grid.extents[d] * block.extents[d];
    part.extents[d] = lesser(block.extents[d], view.extents[d] - first);
    found.corner += first * view.strides[d];
    found.position += first * positions.strides[d];
    if (d == run_axis) {
      found.runs = {part.extents[d], {positions.strides[d], block.strides[d]}};
    } else {
      found.run_length *= part.extents[d];
    }
  }
  found.copy = Axes::of(part, block, {});
  return found;
}

}  // namespace viewkit::detail
