// A row of a tuning table.
#pragma once

namespace viewkit::detail::cuda {

/// Each has its kernel in the .cuh file of that name.
enum class Family { tiled, staged, interleaved };

/// Nanoseconds on one multiprocessor, fitted together with those of costs.cpp: only their sums mean
/// much.
struct KernelCosts {
  double term;       ///< For each term of a tile, or of a warp's tiles, while others hide latency.
  double lone_term;  ///< The same with nothing else running.
  double tile;       ///< Beyond the terms.
  double latency;    ///< From a block's start to its first term, and from its last to its end.
};

struct Kernel {
  Family family;
  const void* entry;
  int rows;  ///< Of a tile of C.
  int columns;
  int depth;         ///< Terms in a step.
  int tile_threads;  ///< Those that hold a tile.
  int most_threads;
  int shared_bytes;  ///< 0 where the plan decides.
  KernelCosts costs;
};

}  // namespace viewkit::detail::cuda
