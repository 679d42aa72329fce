#include <viewkit/detail/gemm/batch.hpp>

#include <algorithm>

#include <viewkit/detail/gemm/packing.hpp>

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

void Packing::lay_out(const Axes& batch, bool deinterleaves) {
  Axis* all[max_rank + 2] = {&rows_, &columns_};
  for (int d = 0; d < batch.rank; ++d)
    *(all[d + 2] = &batch_.at[d]) = {batch.at[d].extent, {batch.at[d].step.*step_}};
  // With parts as columns, columns that are all the same have no one stride, so each is copied.
  const bool parts_come_late = parts_ == Parts::as_columns && columns_.extent > 1;
  Axis** const end = std::remove_if(all, all + batch.rank + 2, [&](const Axis* axis) {
    return axis->extent == 1 || (axis->step.x == 0 && !(parts_come_late && axis == &columns_));
  });
  // Not std::stable_sort, which allocates.
  const auto place = [&](const Axis* axis) {
    return std::pair(deinterleaves && axis != &rows_ && axis != &columns_, axis->step.x);
  };
  const auto is_finer = [&](const Axis* a, const Axis* b) { return place(a) < place(b); };
  for (Axis** next = all; next != end; ++next)
    std::rotate(std::upper_bound(all, next, *next, is_finer), next, next + 1);

  reals = parts_ == Parts::none || parts_come_late ? 1 : 2;
  Shape original, copy;
  for (Axis** axis = all; axis != end; ++axis) {
    if (parts_come_late && *axis == &columns_) part_stride = std::exchange(reals, 2 * reals);
    original.extents[original.rank] = (*axis)->extent;
    original.strides[original.rank++] = (*axis)->step.x;
    copy.strides[copy.rank++] = (*axis)->step.y = reals;
    reals *= (*axis)->extent;
  }
  for (Axis* side : {&rows_, &columns_}) {
    if (side->extent == 1) side->step.y = reals;  // Kernels tell a layout by its smaller stride.
  }
  walk = Axes::of(original, copy, {});
}

}  // namespace viewkit::detail
