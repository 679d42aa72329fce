// The order in which threads visit the elements of a destination and a source, so that both are
// read in whole cache lines whatever their layouts. Needs no Kokkos.
//
// In the given Axes, x is the step in the destination, by which they are ordered, and y the step in
// the source. They are not empty.
#pragma once

#include <viewkit/detail/core/axes.hpp>

namespace viewkit::detail {

/// On a CPU: two-dimensional tiles, whose rows follow the destination.
struct HostTiling {
  static constexpr Index area =
      2048;  ///< Of a tile with several rows, which fits the level 1 cache.

  struct Tile {
    Displacement corner;
    Axis outer;
    Axis inner;
  };

  Axes corners;  ///< `out` is the row-major position in the matrix that the next two span.
  Axis rows;
  Axis columns;
  Index height;
  Index width;

  HostTiling(const Axes& axes, Index threads);

  Tile operator[](Index number) const {
    const Displacement corner = corners.offset(number);
    const Index row = corner.out < columns.extent ? 0 : corner.out / columns.extent;
    const Axis down{lesser(height, rows.extent - row), rows.step};
    const Axis across{lesser(width, (row + 1) * columns.extent - corner.out), columns.step};
    constexpr Index shortest_loop = 8;
    if (across.extent < lesser(shortest_loop, down.extent)) return {corner, across, down};
    return {corner, down, across};
  }
};

/// On a GPU: each thread takes a few elements along one axis, and so needs only one offset.
struct DeviceTiling {
  Axes threads;       ///< Their first elements. `out` is the index along that axis.
  Displacement step;  ///< From one of a thread's elements to the next.
  Index extent;       ///< Of that axis.

  DeviceTiling(const Axes& axes, int elements_per_thread, int warp_size);
};

}  // namespace viewkit::detail
