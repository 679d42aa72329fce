// segmented_dot, from the descriptors on, in three kernels: find where the tiles begin, sum the
// segments within each tile, and join the pieces of those that cross from one tile to another.
#pragma once

#include <string>

#include <viewkit/detail/reduce/host_sums.hpp>
#include <viewkit/detail/reduce/lanes.hpp>
#include <viewkit/detail/reduce/offsets.hpp>
#include <viewkit/detail/workspace.hpp>

namespace viewkit::detail::reduce {

struct FindSplits {
  Offsets offsets;
  Index tiles;
  Split* splits;

  KOKKOS_FUNCTION void operator()(Index tile) const {
    splits[tile] = SegmentPath(offsets, tiles).split(tile);
  }
};

template <class Sum, class Out>
struct SegmentTiles {
  Offsets offsets;
  Vector<Out> out;
  Index count;
  Split* splits;  ///< One more than there are tiles.
  Sum* heads;     ///< Each tile's piece of the first segment that ends in it.
  Sum* tails;     ///< Each tile's piece of the segment that is still open at its end.

  /// One tile. Its pieces belong to the segments from `first` to `last`, both included.
  struct Tile {
    Index index;
    Index first;
    Index last;
    Index begin;
    Index end;
  };

  /// Offsets that decrease could make a tile of any length, hence `most`.
  KOKKOS_FORCEINLINE_FUNCTION Tile tile(Index index, Index most) const {
    const Split from = splits[index];
    const Split to = splits[index + 1];
    const Index size = lesser(greater<Index>(to.element - from.element, 0), most);
    return {index, from.segment, to.segment, from.element, from.element + size};
  }

  /// Where a segment's piece begins; that of the next segment is where it ends.
  KOKKOS_FORCEINLINE_FUNCTION Index edge(const Tile& tile, Index segment) const {
    return lesser(greater(offsets[lesser(segment, out.size)], tile.begin), tile.end);
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Tile& tile, Index segment, const Sum& sum) const {
    if (segment == tile.last) {
      tails[tile.index] = sum;
    } else if (segment == tile.first) {
      heads[tile.index] = sum;
    } else {
      out[segment] = value_of<Out>(sum);
    }
  }
};

/// On a CPU there is one tile for each thread.
template <class Sum, class T, class Out>
struct HostSegments {
  SegmentTiles<Sum, Out> tiles;
  Vector<const T> x;
  Vector<const T> y;

  void operator()(Index index) const {
    const auto tile = tiles.tile(index, x.size);
    for (Index segment = tile.first; segment <= tile.last; ++segment) {
      const Index begin = tiles.edge(tile, segment);
      const Index size = greater<Index>(tiles.edge(tile, segment + 1) - begin, 0);
      Sum sum;
      add_products(sum, x.slice(begin, size), y.slice(begin, size));
      tiles.store(tile, segment, sum);
    }
  }
};

/// On a GPU a team loads its tile's products into scratch memory, in a pattern that does not
/// depend on the segments. A thread then sums each short piece, and a warp each long one.
template <class Exec, class Sum, class T, class Out>
struct DeviceSegments {
  using Term = ProductTerm<Sum, T>;
  using Tile = typename SegmentTiles<Sum, Out>::Tile;

  static constexpr int threads = lesser<int>(256, 32768 / (batch_size<T> * sizeof(Term)));
  static constexpr int capacity = threads * batch_size<T>;
  /// A tile is loaded from the start of a packet, which may lie before its first element.
  static constexpr int tile_steps = capacity - packet_size<T>;
  /// No two longer pieces begin within one cell of this size.
  static constexpr int longest_short = 64;
  static constexpr int cells = capacity / longest_short;
  /// A gap after each row of banks keeps pieces of equal length from meeting in one.
  static constexpr int bank_row = greater<int>(128 / sizeof(Term), 8);

  struct Piece {
    int segment;  ///< Counted from the tile's first.
    int begin;
    int end;
  };
  struct Scratch {
    Term terms[capacity + capacity / bank_row];
    Piece long_pieces[cells];

    KOKKOS_FORCEINLINE_FUNCTION Term& term(unsigned i) { return terms[i + i / bank_row]; }
  };

  SegmentTiles<Sum, Out> tiles;
  Vector<const T> x;
  Vector<const T> y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team) const {
    auto& scratch = *static_cast<Scratch*>(team.team_scratch(0).get_shmem(sizeof(Scratch)));
    const Tile tile = tiles.tile(team.league_rank(), tile_steps);
    const Index origin = tile.begin - tile.begin % packet_size<T>;
    load(team, scratch, origin, lesser(round_up(tile.end, packet_size<T>), x.size) - origin);
    team.team_barrier();
    sum_short_pieces(team, scratch, tile, origin);
    team.team_barrier();
    sum_long_pieces(team, scratch, tile);
  }

  KOKKOS_FORCEINLINE_FUNCTION void load(const Team<Exec>& team, Scratch& scratch, Index origin,
                                        Index size) const {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, +threads), [&](int thread) {
      const int first = thread * packet_size<T>;
      const int step = threads * packet_size<T>;
      Term terms[batch_size<T>];
      load_products<Sum>(terms, x.slice(origin, size), y.slice(origin, size), first, step);
      VIEWKIT_UNROLL
      for (int k = 0; k < batch_size<T>; ++k) {
        scratch.term(static_cast<unsigned>(batch_position<T>(first, step, k))) = terms[k];
      }
      if (thread < cells) scratch.long_pieces[thread] = {};
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void sum_short_pieces(const Team<Exec>& team, Scratch& scratch,
                                                    const Tile& tile, Index origin) const {
    const auto pieces = static_cast<int>(tile.last - tile.first + 1);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, pieces), [&](int i) {
      const Piece piece{i, static_cast<int>(tiles.edge(tile, tile.first + i) - origin),
                        static_cast<int>(tiles.edge(tile, tile.first + i + 1) - origin)};
      if (piece.end - piece.begin > longest_short) {
        scratch.long_pieces[piece.begin / longest_short] = piece;
      } else {
        Sum sum;
        add_share(sum, scratch, piece, 0, 1);
        tiles.store(tile, tile.first + i, sum);
      }
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void sum_long_pieces(const Team<Exec>& team, Scratch& scratch,
                                                   const Tile& tile) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, +cells), [&](int cell) {
      const Piece piece = scratch.long_pieces[cell];
      if (piece.end == 0) return;
      const Sum sum = reduce_over<Sum>(
          Kokkos::ThreadVectorRange(team, +warp_size),
          [&](int lane, Sum& share) { add_share(share, scratch, piece, lane, warp_size); });
      Kokkos::single(Kokkos::PerThread(team),
                     [&] { tiles.store(tile, tile.first + piece.segment, sum); });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_share(Sum& sum, Scratch& scratch, const Piece& piece,
                                                    int lane, int lanes) {
    constexpr int batch = is_complex<T> ? 4 : 8;
    for (int first = piece.begin + lane; first < piece.end; first += batch * lanes) {
      Term terms[batch] = {};
      VIEWKIT_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (first + k * lanes < piece.end) terms[k] = scratch.term(first + k * lanes);
      }
      sum.add(terms);
    }
  }
};

/// A warp for each tile finishes the first segment that ends there.
template <class Exec, class Sum, class Out>
struct JoinSegments {
  static constexpr int warps = 8;

  SegmentTiles<Sum, Out> tiles;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, +warps), [&](int warp) {
      const Index last = Index{team.league_rank()} * warps + warp;
      if (last >= tiles.count) return;
      const Index segment = tiles.splits[last].segment;
      if (segment == tiles.splits[last + 1].segment) return;
      const Index opened = SegmentPath(tiles.offsets, tiles.count).first_tile(segment);
      const Index first = lesser(greater<Index>(opened, 0), last);
      const Vector<const Sum> tails{tiles.tails + first, last - first, 1};
      Sum sum = reduce_over<Sum>(
          Kokkos::ThreadVectorRange(team, +warp_size),
          [&](int lane, Sum& share) { join_share(share, tails, lane, warp_size); });
      sum.join(tiles.heads[last]);
      Kokkos::single(Kokkos::PerThread(team), [&] { tiles.out[segment] = value_of<Out>(sum); });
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
    auto policy = team_policy<TeamsOf<Exec, Sum, Teams::threads>>(
        exec, count, Teams::threads / warp_size, warp_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(typename Teams::Scratch)));
    Kokkos::parallel_for(label, policy, Teams{tiles, x, y});
  } else {
    cpu::prepare_sums();
    Kokkos::parallel_for(label, Range<Exec>(exec, 0, count, Kokkos::ChunkSize(1)),
                         HostSegments<Sum, T, Out>{tiles, x, y});
  }
  using Policy = TeamsOf<Exec, Sum, Join::warps * warp_size>;
  Kokkos::parallel_for(
      join_label, team_policy<Policy>(exec, divide_up(count, Join::warps), Join::warps, warp_size),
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

#define VIEWKIT_SEGMENT_DOTS(Exec, T, PREFIX)                                                    \
  PREFIX template void segment_dots(const Exec&, const Vector<const T>&, const Vector<const T>&, \
                                    const Offsets&, const Vector<T>&, Summation);

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_SEGMENT_DOTS, extern)

}  // namespace viewkit::detail::reduce
