// Dimensions along which up to three Views are walked together. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail {

/// A distance in each of two operands and an output, in elements.
struct Displacement {
  Index x = 0;
  Index y = 0;
  Index out = 0;

  VIEWKIT_INLINE Displacement operator+(const Displacement& other) const {
    return {x + other.x, y + other.y, out + other.out};
  }
  VIEWKIT_INLINE Displacement operator*(Index count) const {
    return {x * count, y * count, out * count};
  }
};

/// One of those three members.
using StepOf = Index Displacement::*;

struct Axis {
  Index extent = 1;
  Displacement step;

  /// The stride in x or, where x is broadcast along this axis, in y.
  Index pace() const { return step.x != 0 ? step.x : step.y; }
};

/// At least one axis, ordered by rising stride.
struct Axes {
  int rank = 1;
  Axis at[max_rank];

  /// The fewest axes that cover three shapes with the extents of `x`. A stride may be 0.
  static Axes of(const Shape& x, const Shape& y, const Shape& out);

  Index size() const;

  /// The first axis that has `enough` elements, or else the longest.
  int first_long_axis(Index enough) const;

  /// With x and y exchanged, and ordered anew.
  Axes reversed() const;

  /// Removes an axis, and returns it.
  Axis take(int axis);

  /// Where an element lies, if the first axis counts fastest.
  VIEWKIT_INLINE Displacement offset(Index position) const {
    Displacement sum;
    VIEWKIT_UNROLL
    for (int d = 0; d < max_rank; ++d) {
      if (d + 1 == rank || d + 1 == max_rank) return sum + at[d].step * position;
      const Index rest = position / at[d].extent;
      sum = sum + at[d].step * (position - rest * at[d].extent);
      position = rest;
    }
    return sum;
  }
};

/// Cuts the positions from `begin` to `end`, which lie in runs of `length`, into stretches of at
/// most `limit` within one run. Calls visit(run, first position in the run, count) for each.
VIEWKIT_RUNS_WHERE_ITS_ARGUMENT_DOES
template <class Visit>
VIEWKIT_INLINE void for_each_stretch(Index begin, Index end, Index length, Index limit,
                                     const Visit& visit) {
  if (begin >= end) return;
  Index outer = begin < length ? 0 : begin / length;
  for (Index first = begin - outer * length; begin < end;) {
    const Index count = lesser(lesser(length - first, end - begin), limit);
    visit(outer, first, count);
    begin += count;
    first += count;
    if (first == length) first = 0, ++outer;
  }
}

}  // namespace viewkit::detail
