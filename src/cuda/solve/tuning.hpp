// The numbers that decide how a batch of systems runs on a GPU.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::cuda {

/// A thread that holds a row has so many of its entries in registers at a time.
inline constexpr int row_panel = 8;

/// In a block of each Worker.
inline constexpr int direct_threads = 256;
inline constexpr int most_solo_threads = 64;
inline constexpr int most_group_threads = 256;
inline constexpr int most_row_threads = 512;

/// With fewer right-hand sides, all of a problem's threads share each one.
inline constexpr int least_solo_columns = 4;

/// The tile, and the block, that turn interleaved matrices into dense ones.
inline constexpr int relayout_side = 32;
inline constexpr int relayout_warps = 4;

/// Measured on an NVIDIA H200.
struct SolveTuning {
  /// One thread takes a problem up to this size. For LU, only if a kernel holds it in registers.
  Index solo_lu_bytes = 1600;
  Index solo_cholesky_bytes = 2400;
  Index solo_bytes = 1700;  ///< For the other algorithms.

  /// A group has a thread for at most so many entries. Shared memory limits how many problems a
  /// multiprocessor holds, so larger ones need more threads to hide as much latency. Iterations
  /// take fewer, since more of their work is serial.
  Index entries_for_thread = 56;
  Index entries_for_iterating_thread = 100;

  /// A block takes so many problems that it has these threads...
  Index block_threads = 128;
  /// ...and, if they are interleaved, that it reads runs of this length...
  Index run_bytes = 64;
  /// ...as long as a multiprocessor has room for so many blocks.
  Index resident_blocks = 3;

  /// Where that leaves runs shorter than this, matrices first become dense, a part at a time.
  Index least_run_bytes = 16;
  Index dense_bytes = Index{256} << 20;
};

}  // namespace viewkit::detail::cuda
