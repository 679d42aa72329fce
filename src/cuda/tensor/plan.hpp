// Which tensor-core kernel takes a product, and how its work is cut up.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "cuda/tensor/product.hpp"

namespace viewkit::detail::cuda {

/// Nanoseconds of a block, fitted together with the numbers in plan.cpp.
struct TensorCosts {
  double stage;  ///< For its arithmetic, at the clock of a GPU that is nearly idle.
  double tile;   ///< Beyond its stages and its entries.
};

struct TensorKernel {
  const void* entry;
  bool is_wgmma;
  int rows;  ///< Of a tile.
  int columns;
  int threads;
  int shared_bytes;
  int resident;
  TensorCosts costs;
};

struct TensorPlan {
  const TensorKernel* kernel;
  TensorSchedule schedule;
  int blocks;
  std::size_t partial_bytes;  ///< For the sums of the slices, if there are several.
  double nanoseconds;
};

/// The sums of a slice are dense floats, in rows of this length.
inline Index partial_pitch(const TensorProduct& product) { return round_up(product.n, 4); }

/// What a GPU can hold of a planner's kernels.
struct TensorCapacity {
  int multiprocessors;
  /// For each kernel, the blocks that run at once: alone, in twos and in fours. 0 if it cannot.
  std::vector<std::array<int, 3>> places;
};

/// A product must have under 2^28 tiles of 64 x 64.
class TensorPlanner {
 public:
  TensorPlanner(std::vector<TensorKernel> kernels, bool may_slice)
      : kernels_(std::move(kernels)), may_slice_(may_slice) {}

  const std::vector<TensorKernel>& kernels() const { return kernels_; }

  /// The device must be current. From then on the kernels can be launched there.
  const TensorCapacity& prepare(int device) const;

  /// Every plan that the GPU can run and that is worth considering.
  void for_each_plan(const TensorProduct& product, const TensorCapacity& gpu,
                     const std::function<void(const TensorPlan&)>& visit) const;

  /// The one that is predicted to take least time. It depends on the arguments alone.
  TensorPlan search(const TensorProduct& product, const TensorCapacity& gpu) const;
  TensorPlan plan(const TensorProduct& product, int device) const {
    return search(product, prepare(device));
  }

 private:
  std::vector<TensorKernel> kernels_;
  bool may_slice_;
  mutable std::mutex mutex_;
  mutable std::map<int, TensorCapacity> devices_;
};

/// Runs the plan's kernel, with its Sums::Extra. Where k is sliced, C must be the slices' sums.
void launch_tensor_kernel(const TensorProduct& product, const TensorPlan& plan, const void* extra,
                          cudaStream_t stream);

}  // namespace viewkit::detail::cuda
