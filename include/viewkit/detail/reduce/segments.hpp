// segmented_dot, from the descriptors on, in three kernels: find where the tiles begin, sum the
// segments within each tile, and join the pieces of those that cross from one tile to another.
#pragma once

#include <string>

#include <viewkit/detail/kokkos/workspace.hpp>
#include <viewkit/detail/reduce/device_segments.hpp>
#include <viewkit/detail/reduce/host_sums.hpp>

namespace viewkit::detail::reduce {

struct FindSplits {
  Offsets offsets;
  Index tiles;
  Split* splits;

  KOKKOS_FUNCTION void operator()(Index tile) const {
    splits[tile] = SegmentPath(offsets, tiles).split(tile);
  }
};

/// On a CPU there is one tile for each thread.
template <class Sum, class T, class Out>
struct HostSegments {
  SegmentTiles<Sum, Out> tiles;
  Vector<const T> x;
  Vector<const T> y;

  void operator()(Index index) const {
    const Tile tile = tiles.tile(index, x.size);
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

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team) const {
    const SegmentPath path(tiles.offsets, tiles.count);
    const auto tails_of = [&](Index segment, Index from, Index to) {
      const Index first = lesser(greater(path.first_tile(segment), from), to);
      return Vector<const Sum>{tiles.tails + first, to - first, 1};
    };
    const Index begin = Index{team.league_rank()} * threads;
    const Index end = lesser(begin + threads, tiles.count);
    const Index open = tiles.splits[begin].segment;
    if (open == tiles.splits[end].segment) return;

    const Vector<const Sum> earlier = tails_of(open, 0, begin);
    const Sum carried = reduce_over<Sum>(
        Kokkos::TeamThreadRange(team, lesser<Index>(threads, earlier.size)),
        [&](Index lane, Sum& share) { join_share(share, earlier, lane, threads); });
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, begin, end), [&](Index tile) {
      const Index segment = tiles.splits[tile].segment;
      if (segment == tiles.splits[tile + 1].segment) return;
      Sum sum = tiles.heads[tile];
      if (segment == open) sum.join(carried);
      join_share(sum, tails_of(segment, begin, tile), 0, 1);
      tiles.out[segment] = value_of<Out>(sum);
    });
  }
};

/// Host spaces can run the GPU's kernel too, which lets a machine without one test it.
template <class Sum, bool use_teams, class Exec, class T, class Out>
void launch_segments(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y,
                     const Offsets& offsets, const Vector<Out>& out) {
  static const std::string split_label = "viewkit::segmented_dot::split";
  static const std::string label = "viewkit::segmented_dot";
  static const std::string join_label = "viewkit::segmented_dot::join";
  using Teams = DeviceSegments<Exec, Sum, T, Out>;
  using Join = JoinSegments<Exec, Sum, Out>;

  const Index steps = x.size + out.size;
  const Index count = use_teams ? divide_up(steps, Teams::tile_steps)
                                : host_threads_for(exec, steps * 2 * Index{sizeof(T)});
  const Workspace<Exec> workspace(exec, (count + 1) * sizeof(Split) + 2 * count * sizeof(Sum));
  auto* const splits = workspace.template data<Split>();
  auto* const sums = workspace.template data<Sum>((count + 1) * sizeof(Split));
  const SegmentTiles<Sum, Out> tiles{offsets, out, count, splits, sums, sums + count};

  Kokkos::parallel_for(split_label, Range<Exec>(exec, 0, count + 1),
                       FindSplits{offsets, count, splits});
  if constexpr (use_teams) {
    auto policy = team_policy<TeamsOf<Exec, Teams::threads, Teams::resident>>(
        exec, count, Teams::threads / warp_size, warp_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(typename Teams::Scratch)));
    Kokkos::parallel_for(label, policy, Teams{tiles, x, y});
  } else {
    cpu::prepare_sums();
    Kokkos::parallel_for(label, Range<Exec>(exec, 0, count, Kokkos::ChunkSize(1)),
                         HostSegments<Sum, T, Out>{tiles, x, y});
  }
  using Policy = TeamsOf<Exec, Join::threads, Join::threads>;
  Kokkos::parallel_for(join_label,
                       team_policy<Policy>(exec, divide_up(count, Join::threads), Join::threads, 1),
                       Join{tiles});
}

/// There is at least one segment.
template <class Exec, class T, class Out>
void segment_dots(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y,
                  const Offsets& offsets, const Vector<Out>& out, Summation summation) {
  with_sum<T>("viewkit::segmented_dot", summation, [&](auto empty) {
    launch_segments<decltype(empty), !runs_on_host<Exec>>(exec, x, y, offsets, out);
  });
}

#define VIEWKIT_INSTANTIATE_SEGMENT_DOTS(Exec, T, PREFIX)                               \
  PREFIX void segment_dots(const Exec&, const Vector<const T>&, const Vector<const T>&, \
                           const Offsets&, const Vector<T>&, Summation);

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_SEGMENT_DOTS, extern template)

}  // namespace viewkit::detail::reduce
