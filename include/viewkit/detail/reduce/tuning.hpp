// The numbers that decide how a reduction is shared out. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::reduce {

/// inner_products with fewer outputs is faster as a dot along an axis. The most bound its
/// workspace.
inline constexpr Index least_tiled_outputs = 9, most_tiled_outputs = 1 << 20;

// On a CPU.

/// Along axes: the sums that a thread works on at once, all the partial sums that it may keep, and
/// the terms of a shared operand that stay in cache from one output to the next.
inline constexpr Index band_bytes = 1 << 15;
inline constexpr Index partial_sums_bytes = 1 << 18;
inline constexpr Index shared_terms = 4096;

/// Along several axes: the fewest terms that are worth handing to a kernel as a matrix, and those
/// of a row whose cache lines stay until the neighbouring terms have their turn.
inline constexpr Index matrix_terms = 64;
inline constexpr Index layer_terms = 256;

/// The terms from which a row of products is summed alone, and not together with three others.
inline constexpr Index long_row = 256;

/// The same for a reproducible sum, which otherwise has one lane of a vector.
inline constexpr Index binned_row = 96;

/// A sum of up to this size is cheap to add a few terms to, and to keep several of.
inline constexpr std::size_t small_sum_bytes = 24;

// On a GPU, measured on an NVIDIA H200.

/// What a thread loads at once.
inline constexpr int packets_per_batch = 4;

/// One such team for each multiprocessor has enough loads in flight, and the fewest partial results
/// for the last warp to join.
inline constexpr int flat_team_threads = 512;

inline constexpr int row_team_threads = 256;

/// The batches of a row that a lane should have, to outweigh joining its sum with its neighbours'.
inline constexpr Index batches_per_fast_lane = 2;
inline constexpr Index batches_per_reproducible_lane = 16;

/// The partial sums of a row that one thread joins alone, and that one warp does.
inline constexpr Index parts_for_a_thread = 32;
inline constexpr Index parts_for_a_warp = 1024;

/// A trial sum (attempts.hpp) needs enough terms to hide its extra launches, and sums this short.
inline constexpr Index fewest_terms_for_a_trial = 1 << 22;
inline constexpr Index longest_row_for_a_trial = 64;
inline constexpr Index longest_segment_for_a_trial = 1 << 16;
/// Enough teams to fill a GPU, and few enough to return quickly after a successful trial.
inline constexpr Index teams_after_a_trial = 4096;

// Along axes on a GPU, measured on an NVIDIA H100.

inline constexpr int axes_team_threads = 256;
inline constexpr Index most_axes_teams_in_parts = 4096;

struct AxesTuning {
  /// With fewer bytes of terms than this for each output, a thread takes several outputs.
  Index short_along = 1024;
  Index short_across = 96;
  /// So it does if outputs are neighbours, and there are this many for each multiprocessor.
  double many_outputs = 1e18;
  /// With up to so many terms, it loads only four of each at once.
  Index few_terms = 8;
  /// The bytes of neighbouring terms that are best left to one thread, which joins nothing.
  Index shortest_whole_row = 64;
  Index longest_whole_row = 192;
  /// The batches that make a run long enough for a thread to follow it.
  Index long_run = 8;

  /// The threads that share an output whose terms are neighbours.
  Index lanes_along = 32;
  /// The work that each such thread needs to outweigh joining its sum: terms where it has several
  /// outputs, and batches where it has one.
  Index short_terms = 24;
  Index fast_batches = 8;
  Index reproducible_batches = 64;
  /// The neighbouring outputs that a team takes, and the fewest that it may take to avoid idle
  /// threads.
  Index lanes_across = 64;
  Index fewest_lanes_across = 32;

  /// For each multiprocessor: the tiles to aim for when giving each output more threads, and the
  /// fewest outputs for which that is better than cutting tiles into parts.
  double tiles_along = 4;
  double tiles_across = 1.5;
  Index outputs_along = 8;

  /// The teams of a multiprocessor where tiles are cut into parts, if they load two operands. The
  /// team that finishes a tile joins all its parts, so more would only make that longer.
  Index teams_in_parts = 2;
  /// The fewest batches that a thread has in a part.
  Index part_batches = 2;

  /// Joining parts takes microseconds. So a tile is not cut if its threads would have up to so many
  /// batches, with the fewest outputs that a team can take.
  Index uncut_batches = 0;
  /// Fewer tiles than this are made narrower, which leaves each one fewer parts to join.
  Index fewest_tiles = 0;
};

/// Several outputs of a thread share their loads of the vector, which pays for longer rows.
/// Measured on an NVIDIA H200.
inline constexpr AxesTuning matrix_vector_tuning = [] {
  AxesTuning tuning;
  tuning.short_along = 8192;
  tuning.many_outputs = 512;
  tuning.lanes_along = 16;
  tuning.lanes_across = 32;
  tuning.tiles_along = 1.5;
  tuning.outputs_along = 2;
  tuning.uncut_batches = 8;
  tuning.fewest_tiles = 3;
  return tuning;
}();

}  // namespace viewkit::detail::reduce
