// The numbers that decide how a reduction is shared out. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::reduce {

// On a CPU.

/// The least that is worth waking another thread for.
inline constexpr Index bytes_per_host_thread = 1 << 17;

/// Along axes: the sums that a thread works on at once, all the partial sums that it may keep, and
/// the terms of a shared operand that stay in cache from one output to the next.
inline constexpr Index band_bytes = 1 << 15;
inline constexpr Index partial_sums_bytes = 1 << 18;
inline constexpr Index shared_terms = 4096;

/// A sum of up to this size is cheap to add a few terms to, and to keep several of.
inline constexpr std::size_t small_sum_bytes = 24;

// On a GPU, measured on an NVIDIA H200.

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

/// What attempts.hpp is for: enough terms to hide its further launches, in sums this short.
inline constexpr Index fewest_terms_for_a_trial = 1 << 22;
inline constexpr Index longest_row_for_a_trial = 64;
inline constexpr Index longest_segment_for_a_trial = 1 << 16;
/// Enough to fill a GPU, and few enough to leave quickly.
inline constexpr Index teams_after_a_trial = 4096;

// Along axes on a GPU, measured on an NVIDIA H100.

inline constexpr int axes_team_threads = 256;

/// The threads of a multiprocessor that can each have the registers for a batch and a Sum.
template <class Sum>
inline constexpr int resident_axes_threads = sizeof(Sum) <= small_sum_bytes ? 1024 : 512;

struct AxesTuning {
  /// With fewer batches than this for each output, a thread takes several outputs.
  Index short_along = 8;
  Index short_across = 1;
  /// The batches that make a run long enough for a thread to follow it.
  Index long_run = 8;

  /// The threads that share an output whose terms are neighbours.
  Index lanes_along = 32;
  Index fewest_lanes_along = 8;
  /// The batches that each of them should have, to outweigh joining its sum.
  Index fast_batches = 1;
  Index reproducible_batches = 8;
  /// The fewest neighbouring outputs that a team takes.
  Index lanes_across = 32;

  /// Enough rounds of teams that the last, part-filled one hardly counts.
  Index waves = 4;
  Index parts_in_one_wave = 8;
  Index most_tiles_with_parts = 4096;
  /// The fewest batches that a thread has in a part.
  Index part_batches = 2;
};

}  // namespace viewkit::detail::reduce
