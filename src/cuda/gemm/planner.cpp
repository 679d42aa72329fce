#include "cuda/gemm/planner.hpp"

#include <limits>
#include <string_view>
#include <type_traits>

#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/gemm/costs.hpp"

namespace viewkit::detail::cuda {
namespace {

std::string_view bytes_of(const BatchLayout& batch) {
  static_assert(std::has_unique_object_representations_v<BatchLayout>);
  return {reinterpret_cast<const char*>(&batch), sizeof batch};
}

}  // namespace

std::vector<Capacity> Planner::prepare(int device) const {
  const auto check = [](cudaError_t status) { check_cuda("viewkit::gemm", status); };
  const auto attribute = [&](cudaDeviceAttr name) { return device_attribute(name, device); };
  const int shared = lesser(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), shared_limit_);
  std::vector<Capacity> capacities;
  for (const Kernel& kernel : kernels_) {
    check(cudaFuncSetAttribute(kernel.entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)));
    int resident = 0;  // As far as registers and threads allow.
    constexpr int threads = 128;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel.entry,
                                                        lesser(threads, kernel.most_threads), 0));
    cudaFuncAttributes code{};
    check(cudaFuncGetAttributes(&code, kernel.entry));
    capacities.push_back({attribute(cudaDevAttrMultiProcessorCount),
                          shared + Capacity::reserved_bytes,
                          resident * lesser(threads, kernel.most_threads),
                          attribute(cudaDevAttrMaxBlocksPerMultiprocessor),
                          code.ptxVersion == 90 && code.binaryVersion == 90});
  }
  return capacities;
}

GemmPlan Planner::search(const BatchLayout& batch, const std::vector<Capacity>& capacities) const {
  GemmPlan best{};
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t number = 0; number < kernels_.size(); ++number) {
    for_each_plan(batch, kernels_[number], capacities[number], [&](const GemmPlan& plan) {
      if (const double time = predicted_time(batch, plan, capacities[number]); time < least) {
        best = plan;
        best.nanoseconds = least = time;
      }
    });
  }
  return best;
}

GemmPlan Planner::plan(const BatchLayout& batch, int device) const {
  const std::lock_guard lock(mutex_);
  auto& [capacities, memos] = devices_[device];
  if (capacities.empty()) capacities = prepare(device);
  auto& memo = memos[std::hash<std::string_view>()(bytes_of(batch)) % std::size(memos)];
  if (!memo || bytes_of(memo->batch) != bytes_of(batch)) memo = {batch, search(batch, capacities)};
  return memo->plan;
}

}  // namespace viewkit::detail::cuda
