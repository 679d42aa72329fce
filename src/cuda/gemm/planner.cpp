#include "cuda/gemm/planner.hpp"

#include <cmath>
#include <string_view>

#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/tuning/table.hpp"

namespace viewkit::detail::cuda {
namespace {

constexpr const char* function = "viewkit::gemm";
constexpr std::size_t most_known_requests = 1024;

/// Emulation has to promise this gain. Back to back it runs slower than in the tuner's short
/// bursts, and on some input its check fails.
constexpr double emulation_margin = 1.1;
/// The host's time for its four or more launches, which the tuner does not see. It overlaps the
/// GPU's, and joins it as the bounds of the cost model do.
constexpr double emulation_host_nanoseconds = 18e3;

std::string_view bytes_of(const GemmRequest& request) {
  static_assert(std::has_unique_object_representations_v<GemmRequest>);
  return {reinterpret_cast<const char*>(&request), sizeof request};
}

/// A cluster must fit a group of multiprocessors, so some of them stay idle.
int blocks_in_clusters(const Kernel& kernel, unsigned size) {
  cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {size, 1, 1};
  const cudaLaunchConfig_t launch{
      size, unsigned(kernel.most_threads), std::size_t(kernel.shared_bytes), nullptr, &cluster, 1};
  int clusters = 0;
  check_cuda(function, cudaOccupancyMaxActiveClusters(&clusters, kernel.entry, &launch));
  return clusters * size;
}

Occupancy occupancy_of(const Kernel& kernel, const Gpu& gpu) {
  cudaFuncAttributes code{};
  check_cuda(function, cudaFuncGetAttributes(&code, kernel.entry));
  if (code.maxThreadsPerBlock < kernel.most_threads) return {};  // As sums.cuh explains.
  check_cuda(function,
             cudaFuncSetAttribute(kernel.entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  gpu.shared_bytes));
  const bool has_fixed_size = kernel.family == Family::tiled || kernel.family == Family::tensor;
  const int threads = has_fixed_size ? kernel.most_threads : 128;
  int blocks = 0;
  check_cuda(function,
             cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel.entry, threads, 0));
  return {blocks * threads,
          {kernel.is_wgmma ? blocks_in_clusters(kernel, 2) : 0,
           kernel.is_wgmma ? blocks_in_clusters(kernel, 4) : 0},
          code.ptxVersion == 90 && code.binaryVersion == 90};
}

}  // namespace

LoadedKernels LoadedKernels::on(int device, const std::vector<Kernel>& kernels) {
  LoadedKernels loaded{Gpu::of(device), {}};
  for (const Kernel& kernel : kernels)
    loaded.rows.push_back(
        {&kernel, occupancy_of(kernel, loaded.gpu), costs_on(loaded.gpu, kernel)});
  return loaded;
}

Launch LoadedKernels::fastest(const GemmRequest& request) const {
  std::optional<Launch> best;
  for (const Row& row : rows) {
    if (!row.costs) continue;
    for_each_candidate(request, *row.kernel, gpu, row.occupancy, [&](Launch& launch) {
      launch.nanoseconds = Prediction(work_of(request, launch, gpu), *row.costs).nanoseconds;
      if (launch.is_emulated)
        launch.nanoseconds =
            emulation_margin * std::hypot(launch.nanoseconds, emulation_host_nanoseconds);
      if (!best || launch.nanoseconds < best->nanoseconds) best = launch;
    });
  }
  if (!best) fail(function, "no CUDA kernel fits this GPU");
  return *best;
}

std::size_t Planner::ByBytes::operator()(const GemmRequest& request) const {
  return std::hash<std::string_view>()(bytes_of(request));
}
bool Planner::ByBytes::operator()(const GemmRequest& x, const GemmRequest& y) const {
  return bytes_of(x) == bytes_of(y);
}

std::shared_ptr<const Launch> Planner::fastest(const GemmRequest& request, int device) const {
  const std::lock_guard lock(mutex_);
  auto& [loaded, known] = devices_[device];
  if (const auto found = known.find(request); found != known.end()) return found->second;
  if (loaded.rows.empty()) loaded = LoadedKernels::on(device, kernels_);
  if (known.size() == most_known_requests) known.clear();
  return known[request] = std::make_shared<const Launch>(loaded.fastest(request));
}

std::string plan_text(const KernelLaunch& given) {
  const auto& launch = static_cast<const Launch&>(given);
  const auto* const tensor = std::get_if<TensorSchedule>(&launch.geometry);
  const auto clause = [](bool applies, const char* before, Index number, const char* after = "") {
    return applies ? before + std::to_string(number) + after : "";
  };
  return launch.kernel->name + clause(true, ", grid ", launch.blocks) +
         clause(true, ", block ", launch.threads) +
         (tensor ? clause(tensor->cluster.size() > 1, ", cluster ", tensor->cluster.size()) : "") +
         clause(launch.splits() > 1, ", split-K ", launch.splits()) +
         (launch.copy_bytes > 0 ? ", operands copied first" : "") +
         clause(true, ", workspace ", launch.workspace_bytes, " bytes") +
         clause(true, ", about ", std::lround(launch.nanoseconds / 1e3), " us");
}

}  // namespace viewkit::detail::cuda
