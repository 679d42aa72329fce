// The sums that each instruction set provides.
#pragma once

#include <viewkit/detail/reduce/cpu_sums.hpp>

namespace viewkit::detail::cpu {

/// As add_terms.
template <class FloatSum, class DoubleSum>
struct SumKernels {
  void (*floats)(FloatSum&, const float*, const float*, Index);
  void (*doubles)(DoubleSum&, const double*, const double*, Index);
};

using FastKernels = SumKernels<reduce::FloatSum, reduce::CompensatedSum<double>>;
FastKernels fast_sums_portable();
FastKernels fast_sums_avx2();
FastKernels fast_sums_avx512();

/// These need IEEE's default floating-point environment.
using BinnedKernels = SumKernels<reduce::BinnedSum, reduce::BinnedSum>;
BinnedKernels binned_sums_portable();
BinnedKernels binned_sums_avx2();
BinnedKernels binned_sums_avx512();

}  // namespace viewkit::detail::cpu
