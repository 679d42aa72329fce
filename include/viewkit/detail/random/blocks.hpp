// The blocks in which a CPU fills a View with random reals. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/axes.hpp>

namespace viewkit::detail {

/// A block has at most `capacity` elements. It is one run of consecutive positions,
/// unless that would write only a small part of each cache line. Then it has a run for each of
/// several neighbours along the axis that is contiguous in memory.
struct FillBlocks {
  static constexpr Index most_runs = 16;
  /// The room before each run, which is made from the start of its first group.
  static constexpr Index gap = 16;

  Shape view;
  Shape positions;    ///< The extents of the View, with the strides of its positions.
  Shape block;        ///< The extents of a whole block, with its strides in the buffer.
  Shape grid;         ///< Its extents count blocks.
  int run_axis = -1;  ///< From one run of a block to the next, if there are several.

  FillBlocks(const Shape& shape, Index capacity);

  struct Block {
    Index corner;    ///< In the View's memory.
    Index position;  ///< Of that corner.
    Axis runs;       ///< `x` is the step of positions, and `y` that in the buffer.
    Index run_length;
    Axes copy;  ///< `x` is the step in the View, and `y` that in the buffer.
  };

  Block operator[](Index number) const;
};

}  // namespace viewkit::detail
