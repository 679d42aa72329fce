// What the Kokkos side calls. T is float, double or Complex of either, and so is Operand, or
// float for a T of double. C should be row-major or
// close to it; the stream's device must be current.
#pragma once

#include <cuda_runtime_api.h>

#include <viewkit/detail/gemm/batch.hpp>

#include <viewkit/detail/core/complex.hpp>
#include "cuda/gemm/planner.hpp"

namespace viewkit::detail::cuda {

/// Specialised beside each type's tuning table. Never destroyed, since calls may come at exit.
template <class T, class Operand = T>
const Planner& planner();

template <class Operand, class T>
void launch_gemm(const GemmBatch<Operand, T, T>& batch, const GemmPlan& plan, void* workspace,
                 cudaStream_t stream);

}  // namespace viewkit::detail::cuda
