// Chooses a tile kernel and a schedule for a shape, by predicting how long each would take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "cuda/gemm/schedule.hpp"

namespace viewkit::detail::cuda {

/// Nanoseconds on one multiprocessor, fitted to measurements.
struct TileCosts {
  double term;       ///< For each term of a tile, with enough blocks resident to hide latency.
  double lone_term;  ///< The same for a block that runs alone.
  double tile;       ///< For each block, beyond its terms.
  double latency;    ///< From a block's start to its first term, and from its last to its end.
};

struct TileKernel {
  const void* entry;
  int rows;
  int columns;
  int depth;
  int threads;
  std::size_t shared_bytes;
  std::size_t element_bytes;
  TileCosts costs;
};

struct GemmPlan {
  const TileKernel* kernel;
  Schedule schedule;
  std::size_t workspace_bytes;
};

class Planner {
 public:
  /// A kernel is left out if it needs more shared memory than the GPU has, or than `shared_limit`.
  explicit Planner(std::vector<TileKernel> kernels, std::size_t shared_limit = SIZE_MAX)
      : kernels_(std::move(kernels)), shared_limit_(shared_limit) {}

  /// The plan depends on the extents and the device alone, which must be current.
  GemmPlan plan(Index m, Index n, Index k, int device) const;
  const std::vector<TileKernel>& kernels() const { return kernels_; }

 private:
  struct Device {
    int multiprocessors = 0;
    /// Blocks of each kernel on a multiprocessor; 0 if it does not fit.
    std::vector<int> resident;
  };

  const Device& prepare(int device) const;

  std::vector<TileKernel> kernels_;
  std::size_t shared_limit_;
  mutable std::mutex mutex_;
  mutable std::map<int, Device> devices_;
};

}  // namespace viewkit::detail::cuda
