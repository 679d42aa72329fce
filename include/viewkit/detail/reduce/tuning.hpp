// The numbers that decide how a reduction is shared out. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::reduce {

// On a CPU.

/// The least that is worth waking another thread for.
inline constexpr Index bytes_per_host_thread = 1 << 17;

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

}  // namespace viewkit::detail::reduce
