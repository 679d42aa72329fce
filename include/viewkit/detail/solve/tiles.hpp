// How a crew shares out the columns of a matrix, where each needs sums over its rows. One thread
// takes a few columns together. On a GPU, several lanes may take one column. Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/crew.hpp>

namespace viewkit::detail::solve {

/// The lanes that share a column, where that is one thread.
struct OneLane {
  static constexpr int rank = 0, size = 1;

  VIEWKIT_INLINE static int share_of(int count) { return count; }
  template <class T, class Join>
  VIEWKIT_INLINE static T joined(const T& value, const Join&) {
    return value;
  }
};

/// Lanes that lie evenly spaced in a run of `span`. All in `mask` join their values at once.
struct SomeLanes {
  int rank;
  int size;
  int size_bits;
  int span;
  unsigned mask;

  /// How many of `count` items fall to this lane.
  VIEWKIT_INLINE int share_of(int count) const { return (count - rank + size - 1) >> size_bits; }
  template <class T, class Join>
  VIEWKIT_INLINE T joined(T value, const Join& join) const {
    VIEWKIT_UNROLL_BY(1)
    for (int distance = span >> size_bits; distance < span; distance *= 2)
      value = join(value, from_partner(value, distance, mask));
    return value;
  }
};

template <class Lanes, class T>
VIEWKIT_INLINE T sum_over(const Lanes& lanes, const T& value) {
  return lanes.joined(value, [](const T& x, const T& y) VIEWKIT_INLINED { return x + y; });
}

template <int columns>
using Width = std::integral_constant<int, columns>;

/// Shares out body(lanes, j, width) for the columns from j on, and does not wait.
template <class Crew, class Body>
VIEWKIT_INLINE void for_each_tile([[maybe_unused]] const Crew& crew, [[maybe_unused]] int rows,
                                  int columns, const Body& body) {
  if constexpr (Crew::is_solo) {
    constexpr int width = Crew::tile_width;
    int j = 0;
    if constexpr (width > 1) {
      for (; j + width <= columns; j += width) body(OneLane(), j, Width<width>());
    }
    for (; j < columns; ++j) body(OneLane(), j, Width<1>());
  } else if constexpr (has_warps) {
    // Lanes join in while some would be idle, or while each has enough rows to pay for the sums.
    const int span = crew.span(), lane = crew.rank() & (span - 1);
    int bits = 0;
    while (2 << bits <= span && 4 << bits <= rows &&
           (columns << bits <= crew.size() / 2 || 2 * rows_for_lane << bits <= rows))
      ++bits;
    const int run = span >> bits;  // The columns of one span.
    const unsigned run_mask = mask_of_run(span);
    SomeLanes lanes{lane >> (bit_width(run) - 1), 1 << bits, bits, span, run_mask};
    VIEWKIT_UNROLL_BY(1)
    for (int first = (crew.rank() - lane) >> bits; first < columns; first += crew.size() >> bits) {
      const int j = first + (lane & (run - 1));
      if (bits > 0) lanes.mask = lanes_where(j < columns, run_mask);
      if (j < columns) body(lanes, j, Width<1>());
    }
  } else {
    crew.for_each(columns, [&](int j) { body(OneLane(), j, Width<1>()); });
  }
}

/// The same for body(lanes, j, width, best). Gives all the heaviest offer, and ends with a sync.
template <class Best, class Crew, class Body>
VIEWKIT_INLINE Best heaviest_of_tiles(const Crew& crew, [[maybe_unused]] int rows, int columns,
                                      const Body& body) {
  if constexpr (Crew::is_solo || has_warps) {
    Best own;
    for_each_tile(crew, rows, columns, [&](const auto& lanes, int j, auto width) VIEWKIT_INLINED {
      body(lanes, j, width, own);
    });
    return heaviest_in(crew, own);
  } else {
    return crew.template reduce<Best>(
        columns, [&](int j, Best& best) { body(OneLane(), j, Width<1>(), best); });
  }
}

/// Calls visit(i, s, value) for a lane's rows from `first` on, in each of a tile's columns. It
/// reads a few values before it visits them, so that a write in one does not hold up the next. The
/// visits may add to `sums`.
template <int width, class Lanes, class Read, class Visit, class Sum>
VIEWKIT_INLINE void add_over_rows(const Lanes& lanes, int first, int end, Sum (&sums)[width],
                                  const Read& read, const Visit& visit) {
  constexpr int height = VIEWKIT_ON_DEVICE && width == 1 && sizeof(read(0, 0)) <= 16 ? 4 : 1;
  const auto take = [&](int step, auto steps) VIEWKIT_INLINED {
    constexpr int count = decltype(steps)::value * width;
    const auto row = [&](int e) { return first + lanes.rank + (step + e / width) * lanes.size; };
    decltype(read(0, 0)) values[count];
    unrolled(0, count, [&](int e) VIEWKIT_INLINED { values[e] = read(row(e), e % width); });
    unrolled(0, count, [&](int e) VIEWKIT_INLINED { visit(row(e), e % width, values[e]); });
  };
  const int steps = lanes.share_of(end - first);
  add_in_chains<height>(sums, steps / height,
                        [&](int whole) VIEWKIT_INLINED { take(whole * height, Width<height>()); });
  if constexpr (height > 1) {
    VIEWKIT_UNROLL_BY(1)
    for (int step = steps / height * height; step < steps; ++step) take(step, Width<1>());
  }
}

}  // namespace viewkit::detail::solve
