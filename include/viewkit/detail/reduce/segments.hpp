// segmented_dot, from the descriptors on, in three kernels: find where the tiles begin, sum the
// segments within each tile, and join the pieces of those that cross from one tile to another.
#pragma once

#include <viewkit/detail/reduce/device_segments.hpp>
#include <viewkit/detail/reduce/rules.hpp>

namespace viewkit::detail::reduce {

struct FindStarts {
  Offsets offsets;
  Index tiles;
  MergePathCoordinate* starts;

  KOKKOS_FUNCTION void operator()(Index tile) const {
    starts[tile] = MergePath(offsets, tiles).start_of(tile);
  }
};

/// On a CPU there is one tile for each thread.
template <class Sum, class T, class Out>
struct HostSegments {
  SegmentTiles<Sum, Out> tiles;
  Vector<const T> x;
  Vector<const T> y;

  void operator()(Index index) const {
    const SegmentTile tile = tiles.tile(index, x.size);
    for (Index segment = tile.first; segment <= tile.last; ++segment) {
      const Index begin = tiles.edge(tile, segment);
      const Index size = greater<Index>(tiles.edge(tile, segment + 1) - begin, 0);
      Sum sum;
      add_products(sum, x.slice(begin, size), y.slice(begin, size));
      tiles.store(tile, segment, sum);
    }
  }
};

/// A thread for each tile finishes the first segment that ends there, from the tails before it.
/// Only one of a team's segments can reach back beyond its own tiles, and all threads help with it.
template <class Exec, class Sum, class Out>
struct JoinSegments {
  static constexpr int threads = 256;

  SegmentTiles<Sum, Out> tiles;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Index rank) const {
    const MergePath path(tiles.offsets, tiles.count);
    const auto tails_of = [&](Index segment, Index from, Index to) {
      const Index first = lesser(greater(path.first_tile(segment), from), to);
      return Vector<const Sum>{tiles.tails + first, to - first, 1};
    };
    const Index begin = rank * threads;
    const Index end = lesser(begin + threads, tiles.count);
    const Index open = tiles.starts[begin].segment;
    if (open == tiles.starts[end].segment) return;

    const Vector<const Sum> earlier = tails_of(open, 0, begin);
    const Sum carried = reduce_over<Sum>(
        over_threads(team, lesser<Index>(threads, earlier.size)),
        [&](Index lane, Sum& share) { join_share(share, earlier, lane, threads); });
    for_each_in(over_threads(team, end, begin), [&](Index tile) {
      const Index segment = tiles.starts[tile].segment;
      if (segment == tiles.starts[tile + 1].segment) return;
      Sum sum = tiles.heads[tile];
      if (segment == open) sum.join(carried);
      join_share(sum, tails_of(segment, begin, tile), 0, 1);
      tiles.attempt.store(tiles.out[segment], sum);
    });
  }
};

template <bool use_teams, class Exec, class Sum, class T, class Out>
void sum_tiles(const Exec& exec, const SegmentTiles<Sum, Out>& tiles, const Vector<const T>& x,
               const Vector<const T>& y) {
  constexpr const char* label = "viewkit::segmented_dot";
  if constexpr (use_teams) {
    using Kernel = DeviceSegments<Exec, Sum, T, Out>;
    constexpr int warp_size = Backend<Exec>::warp_size;
    tiles.attempt
        .template launch<TeamBounds<Kernel::threads, Kernel::resident>, typename Kernel::Scratch>(
            exec, label, {tiles.count, Kernel::threads / warp_size, warp_size},
            Kernel{tiles, x, y});
  } else {
    launch_range(exec, label, tiles.count, HostSegments<Sum, T, Out>{tiles, x, y});
  }
  using Join = JoinSegments<Exec, Sum, Out>;
  tiles.attempt.template launch<TeamBounds<Join::threads, Join::threads>>(
      exec, "viewkit::segmented_dot::join", {divide_up(tiles.count, Join::threads), Join::threads},
      Join{tiles});
}

/// Host spaces can run the GPU's kernels too, which lets a machine without one test them.
template <class Sum, bool use_teams, bool has_trial = false, class Exec, class T, class Out>
void launch_segments(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y,
                     const Offsets& offsets, const Vector<Out>& out, bool tries = false) {
  const Index steps = x.size + out.size;
  const Index count = use_teams ? divide_up(steps, DeviceSegments<Exec, Sum, T, Out>::tile_steps)
                                : host_threads_for(exec, steps * 2 * Index{sizeof(T)});
  const std::size_t starts_bytes = (count + 1) * sizeof(MergePathCoordinate);
  const Workspace<Exec> workspace(exec, starts_bytes + 2 * count * sizeof(Sum));
  auto* const starts = workspace.template data<MergePathCoordinate>();
  launch_range(exec, "viewkit::segmented_dot::split", count + 1,
               FindStarts{offsets, count, starts});

  attempt_sums<Sum, has_trial>(exec, tries, [&](auto attempt) {
    using Tried = typename decltype(attempt)::Sum;
    static_assert(sizeof(Tried) <= sizeof(Sum));
    auto* const sums = workspace.template data<Tried>(starts_bytes);
    sum_tiles<use_teams>(
        exec, SegmentTiles<Tried, Out>{attempt, offsets, out, count, starts, sums, sums + count}, x,
        y);
  });
}

/// There is at least one segment.
template <class Exec, class T, class Out = T>
void segment_dots(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y,
                  const Offsets& offsets, const Vector<Out>& out, Summation summation) {
  with_sum<SummedAs<T, Out>>("viewkit::segmented_dot", summation, [&](auto empty) {
    using Sum = decltype(empty);
    launch_segments<Sum, !runs_on_host<Exec>, has_trial_sums<Exec, Sum, Out>>(
        exec, x, y, offsets, out, is_worth_a_trial(x.size, out.size, longest_segment_for_a_trial));
  });
}

VIEWKIT_FOR_SCALARS(extern template, segment_dots)

}  // namespace viewkit::detail::reduce
