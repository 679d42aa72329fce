// What the Kokkos side calls. T is float, double or Complex of either; C should be row-major or
// close to it; the stream's device must be current.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include <viewkit/detail/gemm/batch.hpp>

#include <viewkit/detail/core/complex.hpp>
#include "cuda/gemm/planner.hpp"

namespace viewkit::detail::cuda {

/// Specialised beside each type's tuning table. Never destroyed, since calls may come at exit.
template <class T>
const Planner& planner();

template <class T>
void launch_gemm(const GemmBatch<T>& batch, const GemmPlan& plan, void* workspace,
                 cudaStream_t stream);

/// At most 256.2 MiB; 0 where splitting would be neither faster nor accurate enough.
std::size_t split_workspace_bytes(const GemmProblem<float>& problem);

/// In nanoseconds. Infinite where the tensor cores are not known to gain on the FP32 units.
double predicted_split_time(const GemmProblem<float>& problem, int device);

void launch_split(const GemmProblem<float>& problem, void* workspace, cudaStream_t stream);

}  // namespace viewkit::detail::cuda
