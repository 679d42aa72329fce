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
  /// Of a tile with several rows, which fits the level 1 cache.
  static constexpr Index area = 2048;

  struct Tile {
    Displacement corner;
    Axis outer;
    Axis inner;
  };

  /// The memory of the destination or the source, if it is known.
  struct Operand {
    const void* data = nullptr;
    Index element_bytes = 16;

    Operand() = default;
    template <class T>
    Operand(const T* elements, Index bytes = sizeof(T)) : data(elements), element_bytes(bytes) {}
  };

  Axes corners;  ///< `out` is the row-major position in the matrix that the next two span.
  Axis rows;
  Axis columns;
  Index height;
  Index width;

  Operand x;
  Operand y;
  bool prefetches = false;  ///< Whether tiles have more runs than the hardware can follow.

  HostTiling(const Axes& axes, Index threads, const Operand& to, const Operand& from);

  /// Calls visit(Tile) for the tiles from `first` to `end`.
  template <class Visit>
  void for_each(Index first, Index end, const Visit& visit) const {
    for (Index number = first; number < end; ++number) {
      if (prefetches && number + 1 < end) {
        const Tile next = (*this)[number + 1];
        prefetch(next, y, &Displacement::y);
        prefetch(next, x, &Displacement::x);
      }
      visit((*this)[number]);
    }
  }

  Tile operator[](Index number) const {
    const Displacement corner = corners.offset(number);
    const Index row = corner.out < columns.extent ? 0 : corner.out / columns.extent;
    const Axis down{lesser(height, rows.extent - row), rows.step};
    const Axis across{lesser(width, (row + 1) * columns.extent - corner.out), columns.step};
    constexpr Index shortest_loop = 8;
    if (across.extent < lesser(shortest_loop, down.extent)) return {corner, across, down};
    return {corner, down, across};
  }

 private:
  static void prefetch(const Tile& tile, const Operand& operand, StepOf in);
};

/// On a GPU: each thread takes a few elements along one axis, and so needs only one offset.
struct DeviceTiling {
  Axes threads;       ///< Their first elements. `out` is the index along that axis.
  Displacement step;  ///< From one of a thread's elements to the next.
  Index extent;       ///< Of that axis.

  DeviceTiling(const Axes& axes, int elements_per_thread, int warp_size);
};

}  // namespace viewkit::detail
