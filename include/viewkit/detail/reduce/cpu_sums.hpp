// The SIMD sums of src/cpu/. Needs no Kokkos.
#pragma once

#include <viewkit/detail/reduce/binned_sum.hpp>
#include <viewkit/detail/reduce/fast_sums.hpp>

namespace viewkit::detail::cpu {

template <class Sum, class Real>
struct SumKernel {
  /// Adds x[i] * y[i] for i below `count`, or x[i] where y is null.
  void (*add)(Sum& sum, const Real* x, const Real* y, Index count);
};

struct SumKernels : SumKernel<reduce::FloatSum, float>,
                    SumKernel<reduce::CompensatedSum<double>, double>,
                    SumKernel<reduce::BinnedSum, float>,
                    SumKernel<reduce::BinnedSum, double> {};

/// Those of this CPU. It throws Error if VIEWKIT_INSTRUCTION_SET is wrong, so call it before the
/// threads start, which no exception can leave.
const SumKernels& sum_kernels();

}  // namespace viewkit::detail::cpu
