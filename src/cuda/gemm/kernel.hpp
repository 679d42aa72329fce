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

/// Where a kernel sums an entry's terms as one chain of fused multiply-adds in rising k.
enum class Chains {
  everywhere,
  on_hopper,  ///< PTX does not promise the order inside a tensor core, and only there it is tested.
  nowhere,    ///< Several warps share the terms.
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
  Chains chains = Chains::everywhere;

  /// Its shared memory with several chains for each entry, or 0 if it cannot add them up. Those
  /// that can serve Arithmetic::reproducible alone.
  int bytes_with_totals = 0;
};

}  // namespace viewkit::detail::cuda
