// Chooses the plan for a batch that is predicted to take least time.
#pragma once

#include <climits>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "cuda/gemm/plan.hpp"

namespace viewkit::detail::cuda {

class Planner {
 public:
  /// No block gets more shared memory than `shared_limit`.
  explicit Planner(std::vector<Kernel> kernels, int shared_limit = INT_MAX / 2)
      : kernels_(std::move(kernels)), shared_limit_(shared_limit) {}

  /// The plan depends on its arguments alone. The device must be current, and the batch must have
  /// fewer than 2^31 tiles of the largest kind. There is no kernel in the plan if a reproducible
  /// batch would need too much workspace, which takes more than one group of terms.
  GemmPlan plan(const BatchLayout& batch, int device) const;

  /// The same for a described GPU, which has one capacity for each kernel.
  GemmPlan search(const BatchLayout& batch, const std::vector<Capacity>& capacities) const;

  const std::vector<Kernel>& kernels() const { return kernels_; }

  /// One for each kernel. From then on they can be launched there.
  std::vector<Capacity> prepare(int device) const;

 private:
  struct Memo {
    BatchLayout batch;
    GemmPlan plan;
  };
  struct Device {
    std::vector<Capacity> capacities;
    std::optional<Memo> memos[251];  ///< By a hash of the batch; a search outlasts a launch.
  };

  std::vector<Kernel> kernels_;
  int shared_limit_;
  mutable std::mutex mutex_;
  mutable std::map<int, Device> devices_;
};

}  // namespace viewkit::detail::cuda
