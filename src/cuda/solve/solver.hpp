// What the Kokkos side calls. T is float, double or Complex of either.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "cuda/solve/plan.hpp"

namespace viewkit::detail::cuda {

struct SolveTable {
  std::vector<SolveKernel> kernels;
  const void* relayout;
};

/// Specialised in each type's source. Never destroyed, since calls may come at exit.
template <class T>
const SolveTable& solve_table();

/// The way of one batch through the kernels. Its device must be current.
template <class T>
class Solver {
 public:
  Solver(const char* function, const solve::Batch<T>& batch, int device,
         const SolveTuning& tuning = {});

  /// Whether a problem fits shared memory. Otherwise no other member may be called.
  bool fits() const { return plan_.has_value(); }
  std::size_t workspace_bytes() const { return part_count_ * dense_.step * sizeof(T); }
  void launch(void* workspace, cudaStream_t stream) const;

 private:
  void launch_kernel(const void* entry, dim3 blocks, int threads, int shared_bytes,
                     cudaStream_t stream, std::initializer_list<const void*> arguments) const;

  const char* function_;
  solve::Batch<T> batch_;
  int shared_limit_ = 0;
  std::optional<SolvePlan> plan_;
  Index part_count_ = Index{1} << 30;  // The problems of one launch.
  solve::Stack<T> dense_;              // Empty unless the matrices pass through workspace.
};

}  // namespace viewkit::detail::cuda
