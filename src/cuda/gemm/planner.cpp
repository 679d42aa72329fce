#include "cuda/gemm/planner.hpp"

#include <algorithm>
#include <limits>

#include <viewkit/detail/backend/cuda_check.hpp>

namespace viewkit::detail::cuda {
namespace {

constexpr std::size_t most_workspace_bytes = std::size_t{128} << 20;

// Measured on an NVIDIA H200.
constexpr double second_launch_ns = 3500;
constexpr double partial_bytes_per_ns = 2000;

/// Nanoseconds for `blocks` blocks of `terms` terms each on one multiprocessor.
double duration(const TileKernel& kernel, int resident, Index blocks, Index terms) {
  const TileCosts& costs = kernel.costs;
  terms = round_up(terms, kernel.depth);
  const auto wave = [&](Index together) {
    return together == 0 ? 0.0
                         : costs.latency + together * costs.tile +
                               terms * std::max(costs.lone_term, together * costs.term);
  };
  const Index full_waves = blocks / resident;
  return full_waves * wave(resident) + wave(blocks % resident);
}

}  // namespace

const Planner::Device& Planner::prepare(int device) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = devices_.find(device); known != devices_.end()) return known->second;

  const auto check = [](cudaError_t status) { check_cuda("viewkit::gemm", status); };
  Device facts;
  int shared_limit = 0;
  check(cudaDeviceGetAttribute(&facts.multiprocessors, cudaDevAttrMultiProcessorCount, device));
  check(cudaDeviceGetAttribute(&shared_limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  for (const TileKernel& kernel : kernels_) {
    int& resident = facts.resident.emplace_back(0);
    const auto shared = static_cast<int>(kernel.shared_bytes);
    if (shared > shared_limit || kernel.shared_bytes > shared_limit_) continue;
    check(cudaFuncSetAttribute(kernel.entry, cudaFuncAttributeMaxDynamicSharedMemorySize, shared));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel.entry, kernel.threads,
                                                        shared));
  }
  return devices_[device] = std::move(facts);
}

GemmPlan Planner::plan(Index m, Index n, Index k, int device) const {
  const Device& facts = prepare(device);
  const int processors = facts.multiprocessors;
  GemmPlan best{};
  double best_time = std::numeric_limits<double>::infinity();
  const auto consider = [&](const GemmPlan& plan, double time) {
    if (time >= best_time || plan.workspace_bytes > most_workspace_bytes) return;
    best = plan;
    best_time = time;
  };

  for (std::size_t number = 0; number < kernels_.size(); ++number) {
    const TileKernel& kernel = kernels_[number];
    const int resident = facts.resident[number];
    if (resident == 0) continue;
    const auto time = [&](Index blocks, Index terms) {
      return duration(kernel, resident, divide_up(blocks, processors), terms);
    };
    const TileGrid grid{static_cast<int>(divide_up(m, kernel.rows)),
                        static_cast<int>(divide_up(n, kernel.columns))};
    consider({&kernel, {grid, grid.count(), 1, k}, 0}, time(grid.count(), k));

    // Or slice the tiles of the last, partial wave, into so many blocks for each multiprocessor.
    const int rest = grid.count() % (processors * resident);
    if (rest == 0) continue;
    for (const int share : {1, 2, resident, 2 * resident, 3 * resident, 4 * resident}) {
      const Index length =
          round_up(divide_up(k, std::max(1, share * processors / rest)), kernel.depth);
      const Schedule schedule{grid, grid.count() - rest, static_cast<int>(divide_up(k, length)),
                              length};
      if (schedule.slices == 1) continue;
      const int blocks = rest * schedule.slices;
      const std::size_t bytes = kernel.element_bytes * kernel.rows * kernel.columns * blocks;
      consider({&kernel, schedule, bytes}, time(schedule.whole_tiles, k) + time(blocks, length) +
                                               second_launch_ns + bytes / partial_bytes_per_ns);
    }
  }
  return best;
}

}  // namespace viewkit::detail::cuda
