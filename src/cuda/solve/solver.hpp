// What the Kokkos side calls.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "cuda/solve/plan.hpp"

namespace viewkit::detail::cuda {

/// Instantiated for each element type: see ../CMakeLists.txt. The table is never destroyed, since
/// calls may come at exit.
template <class Algorithm>
const SolveTable& solve_table();

/// Plans and launches the kernels for one batch, whose axes are merged. Its device must be current.
class Solver {
 public:
  template <class Algorithm>
  Solver(const char* function, const solve::Batch<Algorithm>& batch, int device,
         const SolveTuning& tuning)
      : function_(function),
        batch_(batch),
        algorithm_(&batch.algorithm),
        table_(solve_table<Algorithm>()) {
    plan(SolveTraits::of(batch.algorithm), device, tuning);
  }

  /// Whether a problem fits shared memory. Otherwise no other member may be called.
  bool fits() const { return plan_.has_value(); }
  const SolvePlan& chosen_plan() const { return *plan_; }
  std::size_t workspace_bytes() const {
    return part_count_ * dense_.steps[0] * dense_.element_bytes;
  }
  void launch(void* workspace, cudaStream_t stream) const;

 private:
  void plan(const SolveTraits& traits, int device, const SolveTuning& tuning);

  const char* function_;
  const solve::Operands& batch_;
  const void* algorithm_;
  const SolveTable& table_;
  int shared_limit_ = 0;
  std::optional<SolvePlan> plan_;
  Index part_count_ = Index{1} << 30;  // The problems along a run in one launch.
  solve::Operand dense_;               // Empty unless the matrices pass through workspace.
};

}  // namespace viewkit::detail::cuda
