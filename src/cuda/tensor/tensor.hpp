// What the Kokkos side calls for products on the 16-bit tensor cores. C should be row-major or
// close to it, and the stream's device must be current.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include <viewkit/detail/core/any_number.hpp>
#include <viewkit/detail/gemm/batch.hpp>

#include "cuda/tensor/plan.hpp"

namespace viewkit::detail::cuda {

/// A and B have one 16-bit type and any strides. The axes of C have their steps too.
struct HalfBatch {
  AnyMatrix a;
  AnyMatrix b;
  TensorResult c;

  template <class Result>
  HalfBatch(const GemmBatch<AnyNumber, float, Result>& batch)
      : a(batch.first.a), b(batch.first.b), c{batch.first.c.data,
                                              number_type_of<Result>(),
                                              batch.first.c.row_stride,
                                              batch.first.c.column_stride,
                                              batch.axes,
                                              batch.first.alpha,
                                              batch.first.beta} {}

  /// For copies of the operands that the pipelines cannot read where they are.
  Index realigned_bytes() const;

  /// With those copies at the start of `workspace`.
  TensorProduct product(char* workspace = nullptr) const;
};

/// Never destroyed, since calls may come at exit.
const TensorPlanner& half_planner();

/// The workspace has room for the realigned operands and then the plan's partial sums.
void launch_halves(const HalfBatch& batch, const TensorPlan& plan, char* workspace,
                   cudaStream_t stream);

const TensorPlanner& split_planner();

/// At most 256.2 MiB; 0 where splitting would be neither faster nor accurate enough.
std::size_t split_workspace_bytes(const GemmProblem<float>& problem);

/// In nanoseconds. Infinite where the tensor cores are not known to gain on the FP32 units.
double predicted_split_time(const GemmProblem<float>& problem, int device);

void launch_split(const GemmProblem<float>& problem, char* workspace, int device,
                  cudaStream_t stream);

}  // namespace viewkit::detail::cuda
