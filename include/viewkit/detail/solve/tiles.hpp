// How a crew shares out the columns of a matrix, where each needs sums over its rows. One thread
// takes a few columns together. On a GPU, several lanes may take one column. Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/entries.hpp>

namespace viewkit::detail::solve {

/// The lanes that share a column, in the case of a single thread.
struct OneLane {
  static constexpr int rank = 0, size = 1;

  VIEWKIT_INLINE static int share_of(int count) { return count; }
  template <class T, class Join>
  VIEWKIT_INLINE static T joined(const T& value, const Join&) {
    return value;
  }
};

struct UnrolledLane : OneLane {};

/// Evenly spaced lanes in an aligned group of `span`. All lanes in `mask` must reduce together.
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
    const auto among = [&](unsigned lanes) VIEWKIT_INLINED {
      VIEWKIT_UNROLL_BY(1)
      for (int distance = span >> size_bits; distance < span; distance *= 2)
        value = join(value, shuffle_xor(value, distance, lanes));
    };
    mask == all_lanes ? among(all_lanes) : among(mask);  // A constant mask saves a test.
    return value;
  }
};

template <class Lanes, class T>
VIEWKIT_INLINE T sum_over(const Lanes& lanes, const T& value) {
  return lanes.joined(value, [](const T& x, const T& y) VIEWKIT_INLINED { return x + y; });
}

/// The lanes for a sum that the whole crew needs. Each warp computes it redundantly, which needs no
/// sync. `is_exact` says that the order does not matter, as for a maximum.
template <bool is_exact = false, class Crew>
VIEWKIT_INLINE auto lanes_of([[maybe_unused]] const Crew& crew) {
  if constexpr (is_unrolled<Crew>) {
    return UnrolledLane();
  } else if constexpr (is_exact ? has_warps && !Crew::is_solo : shares_sums<Crew>) {
    const int span = crew.span();
    return SomeLanes{crew.rank() & (span - 1), span, bit_width(span) - 1, span, mask_of_run(span)};
  } else {
    return OneLane();
  }
}

/// One such group of lanes calls body(lanes). Does not sync.
template <class Crew, class Body>
VIEWKIT_INLINE void once_by_lanes(const Crew& crew, const Body& body) {
  if constexpr (shares_sums<Crew>) {
    if (crew.rank() < crew.span()) body(lanes_of(crew));
  } else {
    crew.once([&]() VIEWKIT_INLINED { body(lanes_of(crew)); });
  }
}

template <int columns>
using Width = std::integral_constant<int, columns>;

/// Shares out body(lanes, j, width) for the columns from j on, and does not wait.
template <int most_width = panel_width, class Crew, class Body>
VIEWKIT_INLINE void for_each_tile([[maybe_unused]] const Crew& crew, [[maybe_unused]] int rows,
                                  int columns, const Body& body) {
  if constexpr (is_unrolled<Crew>) {
    unrolled(0, columns, [&](int j) VIEWKIT_INLINED { body(UnrolledLane(), j, Width<1>()); });
  } else if constexpr (Crew::is_solo) {
    constexpr int width = Crew::tile_width < most_width ? Crew::tile_width : most_width;
    int j = 0;
    if constexpr (width > 1) {
      for (; j + width <= columns; j += width) body(OneLane(), j, Width<width>());
    }
    for (; j < columns; ++j) body(OneLane(), j, Width<1>());
  } else if constexpr (shares_sums<Crew>) {
    // Use more lanes per column while some would be idle, or while each still has enough rows.
    const int span = crew.span(), lane = crew.rank() & (span - 1);
    int bits = 0;
    while (2 << bits <= span && 4 << bits <= rows &&
           (columns <= crew.size() / 2 >> bits || 2 * rows_for_lane << bits <= rows))
      ++bits;
    const int run = span >> bits;  // The columns of one span.
    const unsigned run_mask = mask_of_run(span);
    SomeLanes lanes{lane >> (bit_width(run) - 1), untraced(1 << bits), bits, span, run_mask};
    VIEWKIT_UNROLL_BY(1)
    for (int first = (crew.rank() - lane) >> bits; first < columns; first += crew.size() >> bits) {
      const int j = first + (lane & (run - 1));
      if (bits > 0) lanes.mask = ballot(j < columns, run_mask);
      if (j < columns) body(lanes, j, Width<1>());
    }
  } else {
    crew.for_each(columns, [&](int j) { body(OneLane(), j, Width<1>()); });
  }
}

/// The same for body(lanes, j, width, best). Every thread gets the argmax. Ends with a sync.
template <class Best, class Crew, class Body>
VIEWKIT_INLINE Best argmax_of_tiles(const Crew& crew, int rows, int columns, const Body& body) {
  Best own;
  for_each_tile(crew, rows, columns, [&](const auto& lanes, int j, auto width) VIEWKIT_INLINED {
    body(lanes, j, width, own);
  });
  return crew_argmax(crew, own);
}

/// Calls visit(i, s, read(i, s)) for a lane's rows from `first` on, in each of `width` columns. It
/// reads several values before it visits them, so that a store does not stall the next load. If the
/// visits add to an array of sums, pass that array last to get compensated summation. A GPU reads 2
/// or 4 values at a time, or up to 8 if they fit `read_bytes`.
template <int width, int read_bytes = 0, class Lanes, class Read, class Visit, class... Sums>
VIEWKIT_INLINE void for_each_row(const Lanes& lanes, int first, int end, const Read& read,
                                 const Visit& visit, [[maybe_unused]] Sums&... sums) {
  using Value = decltype(read(0, 0));
  const auto take = [&](int step, auto steps) VIEWKIT_INLINED {
    constexpr int count = decltype(steps)::value * width;
    const auto row = [&](int e) { return first + lanes.rank + (step + e / width) * lanes.size; };
    Value values[count];
    unrolled(0, count, [&](int e) VIEWKIT_INLINED { values[e] = read(row(e), e % width); });
    unrolled(0, count, [&](int e) VIEWKIT_INLINED { visit(row(e), e % width, values[e]); });
  };
  const int steps = lanes.share_of(end - first);
  if constexpr (std::is_same_v<Lanes, UnrolledLane>) {
    unrolled(0, steps, [&](int step) VIEWKIT_INLINED { take(step, Width<1>()); });
  } else {
    // Strict sums go row by row, since leftover rows would be added outside the chains.
    constexpr bool one_by_one =
        !VIEWKIT_ON_DEVICE || width > 1 || (is_strict<std::remove_extent_t<Sums>> || ...);
    constexpr int height = one_by_one                                               ? 1
                           : 8 * sizeof(Value) <= read_bytes                        ? 8
                           : sizeof(Value) <= 24 || 4 * sizeof(Value) <= read_bytes ? 4
                                                                                    : 2;
    const auto take_some = [&](int whole)
                               VIEWKIT_INLINED { take(whole * height, Width<height>()); };
    if constexpr (sizeof...(sums) > 0) {
      add_in_chains<height>(sums..., steps / height, take_some);
    } else {
      repeat(OneThread(), 0, steps / height, take_some);
    }
    if constexpr (height > 1) {
      repeat(OneThread(), steps / height * height, steps,
             [&](int step) VIEWKIT_INLINED { take(step, Width<1>()); });
    }
  }
}

/// The same for a visit(i) that does its own loads.
template <class Lanes, class Visit>
VIEWKIT_INLINE void for_each_row(const Lanes& lanes, int first, int end, const Visit& visit) {
  if constexpr (std::is_same_v<Lanes, UnrolledLane>) {
    unrolled(first, end, visit);
  } else {
    for (int i = first + lanes.rank; i < end; i += lanes.size) visit(i);
  }
}

/// The sum of term(i) over the rows, for all of the lanes.
template <class Lanes, class Term>
VIEWKIT_INLINE auto sum_of_rows(const Lanes& lanes, int first, int end, const Term& term) {
  using T = decltype(term(0));
  T sum[] = {T(0)};
  for_each_row<1>(
      lanes, first, end, [&](int i, int) VIEWKIT_INLINED { return term(i); },
      [&](int, int, const T& value) VIEWKIT_INLINED { sum[0] += value; }, sum);
  return sum_over(lanes, sum[0]);
}

/// The entries of two or three columns in one row.
template <class T>
struct Pair {
  T x, y;
};
template <class T>
struct Triple {
  T x, y, z;
};

}  // namespace viewkit::detail::solve
