// The SIMD sums of src/cpu/. Needs no Kokkos.
#pragma once

#include <viewkit/detail/reduce/binned_sum.hpp>
#include <viewkit/detail/reduce/fast_sums.hpp>

namespace viewkit::detail::cpu {

// Each adds x[i] * y[i] for i below `count`, or x[i] where y is null.

void add_terms(reduce::FloatSum& sum, const float* x, const float* y, Index count);
void add_terms(reduce::CompensatedSum<double>& sum, const double* x, const double* y, Index count);
void add_terms(reduce::BinnedSum& sum, const float* x, const float* y, Index count);
void add_terms(reduce::BinnedSum& sum, const double* x, const double* y, Index count);

/// Chooses the kernels, which throws Error if VIEWKIT_INSTRUCTION_SET is wrong. Call it before the
/// threads start, since no exception can leave them.
void prepare_sums();

}  // namespace viewkit::detail::cpu
