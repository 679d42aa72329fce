// Puts the CUDA kernels on a Kokkos instance's stream, with its workspace.
#pragma once

#include <viewkit/detail/solve/dispatch.hpp>

#include "cuda/solve/solver.hpp"

namespace viewkit::detail::solve {

template <class Exec, class Algorithm>
bool ran_on_cuda_kernels(const Exec& exec, const char* label, const Batch<Algorithm>& batch) {
  const int device = exec.cuda_device();
  const cuda::Solver solver(label, batch, device, cuda::solve_tuning(device));
  if (!solver.fits()) return false;
  const Workspace workspace(exec, solver.workspace_bytes());
  solver.launch(workspace.template data<void>(), exec.cuda_stream());
  return true;
}

}  // namespace viewkit::detail::solve
