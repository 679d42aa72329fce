// The sums that each instruction set provides.
#pragma once

#include <viewkit/detail/reduce/cpu_sums.hpp>

namespace viewkit::detail::cpu {

/// As add_terms. The binned kernels need IEEE's default floating-point environment.
struct SumKernels {
  void (*fast_float)(reduce::FloatSum&, const float*, const float*, Index);
  void (*fast_double)(reduce::CompensatedSum<double>&, const double*, const double*, Index);
  void (*binned_float)(reduce::BinnedSum&, const float*, const float*, Index);
  void (*binned_double)(reduce::BinnedSum&, const double*, const double*, Index);
};

SumKernels portable_sums();
SumKernels avx2_sums();
SumKernels avx512_sums();

}  // namespace viewkit::detail::cpu
