#include "cuda/tensor/plan.hpp"

#include <cmath>

#include <viewkit/detail/backend/cuda_check.hpp>

namespace viewkit::detail::cuda {
namespace {

constexpr const char* function = "viewkit::gemm";
constexpr std::size_t most_partial_bytes = std::size_t{64} << 20;

// Fitted, with the tuning tables, to an NVIDIA H200. Times are in nanoseconds.
constexpr double launch_ns = 3000, cluster_launch_ns = 282, second_launch_ns = 2840;
constexpr double full_load_slowing = 0.459;
constexpr double lone_block_slowing = 1.49;  // In a kernel that counts on a second one.
constexpr double line_ns = 0.266, contended_line_ns = 0.483;
constexpr double straddling_lines = 2.51, shared_lines = 0.589;  // What such a line counts for.
constexpr double written_byte_ns = 0.0164, read_byte_ns = 0.0244, unmapped_entry_ns = 0.0861;
constexpr double memory_byte_ns = 0.000306, partial_byte_ns = 0.000256;

/// Two things that overlap, but not perfectly.
double overlapped(double x, double y) {
  return std::sqrt(std::sqrt(x * x * x * x + y * y * y * y));
}

double predicted_time(const TensorProduct& product, const TensorPlan& plan, int multiprocessors) {
  const TensorKernel& kernel = *plan.kernel;
  const TensorSchedule& schedule = plan.schedule;
  const double m = product.m, n = product.n;
  const double waves = divide_up(schedule.tasks(), lesser(plan.blocks, multiprocessors));
  const double load = schedule.tasks() / waves / multiprocessors;
  const double rows = m / divide_up(product.m, kernel.rows);
  const double columns = n / divide_up(product.n, kernel.columns);

  const auto weight = [&](const TensorOperand& x, int sharers) {
    return (x.pitch % slab_side != 0 ? straddling_lines : 1) * (sharers > 1 ? shared_lines : 1);
  };
  const double lines = kernel.rows * weight(product.a, schedule.cluster.across) +
                       kernel.columns * weight(product.b, schedule.cluster.down);
  const double stage = overlapped(kernel.costs.stage * (1 + full_load_slowing * load),
                                  lines * (line_ns + contended_line_ns * load));

  const bool is_sliced = schedule.slices > 1, reads_c = product.c.beta != 0;
  const int bytes = is_sliced ? sizeof(float) : product.c.element_bytes();
  const double entry = bytes * (written_byte_ns + (reads_c && !is_sliced ? read_byte_ns : 0)) +
                       (Index{product.n} * bytes % 16 != 0 ? unmapped_entry_ns : 0);
  const double working =
      (waves < kernel.resident ? lone_block_slowing : waves) * schedule.slice_stages * stage +
      waves * (kernel.costs.tile + rows * columns * entry);
  const double moving =
      memory_byte_ns * product.problems *
      (2 * (m + n) * product.k + m * n * product.c.element_bytes() * (1 + reads_c));
  return launch_ns + schedule.cluster.size() / 2 * cluster_launch_ns + overlapped(working, moving) +
         (is_sliced ? second_launch_ns + plan.partial_bytes * partial_byte_ns : 0);
}

/// How many blocks run at once in clusters of this size, which must fit a group of multiprocessors.
int places_in_clusters(const TensorKernel& kernel, unsigned size) {
  cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {size, 1, 1};
  const cudaLaunchConfig_t launch{
      size, unsigned(kernel.threads), std::size_t(kernel.shared_bytes), nullptr, &cluster, 1};
  int clusters = 0;
  check_cuda(function, cudaOccupancyMaxActiveClusters(&clusters, kernel.entry, &launch));
  return clusters * size;
}

}  // namespace

const TensorCapacity& TensorPlanner::prepare(int device) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = devices_.find(device); known != devices_.end()) return known->second;
  TensorCapacity gpu{device_attribute(cudaDevAttrMultiProcessorCount, device)};
  for (const TensorKernel& kernel : kernels_) {
    auto& places = gpu.places.emplace_back();
    cudaFuncAttributes loaded{};
    check_cuda(function, cudaFuncGetAttributes(&loaded, kernel.entry));
    if (loaded.maxThreadsPerBlock < kernel.threads) continue;
    check_cuda(function,
               cudaFuncSetAttribute(kernel.entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    kernel.shared_bytes));
    places[0] = gpu.multiprocessors * kernel.resident;
    if (kernel.is_wgmma && kernel.resident == 1)
      places = {places[0], places_in_clusters(kernel, 2), places_in_clusters(kernel, 4)};
  }
  return devices_[device] = gpu;
}

void TensorPlanner::for_each_plan(const TensorProduct& product, const TensorCapacity& gpu,
                                  const std::function<void(const TensorPlan&)>& visit) const {
  const auto count = [](Index size, Index step) { return static_cast<int>(divide_up(size, step)); };
  const int stages = count(product.k, slab_side);
  const std::size_t slice_bytes =
      sizeof(float) * product.problems * product.m * partial_pitch(product);

  for (const TensorKernel& kernel : kernels_) {
    const int down = count(product.m, kernel.rows), across = count(product.n, kernel.columns);
    for (const Cluster cluster : {Cluster{1, 1}, {2, 1}, {1, 2}, {2, 2}}) {
      if (down < cluster.down || across < cluster.across) continue;
      const TileGrid grid{count(down, cluster.down), count(across, cluster.across),
                          product.problems};
      const int tiles = grid.count() * cluster.size();
      const int places = gpu.places[&kernel - kernels_.data()][cluster.size() / 2];
      if (places == 0) continue;
      int fewest = 1;
      for (const int tasks : {0, places / 4, places / 2, places, 2 * places}) {
        const int slice_stages = count(stages, greater(tasks / tiles, 1));
        const int slices = count(stages, slice_stages);
        const std::size_t bytes = slices > 1 ? slices * slice_bytes : 0;
        if (slices < fewest || bytes > (may_slice_ ? most_partial_bytes : 0)) continue;
        fewest = slices + 1;
        TensorPlan plan{&kernel,
                        {grid, cluster, stages, slices, slice_stages},
                        lesser(places, tiles * slices),
                        bytes,
                        0};
        plan.nanoseconds = predicted_time(product, plan, gpu.multiprocessors);
        visit(plan);
      }
    }
  }
}

TensorPlan TensorPlanner::search(const TensorProduct& product, const TensorCapacity& gpu) const {
  TensorPlan best{};
  for_each_plan(product, gpu, [&best](const TensorPlan& plan) {
    if (!best.kernel || plan.nanoseconds < best.nanoseconds) best = plan;
  });
  return best;
}

}  // namespace viewkit::detail::cuda
