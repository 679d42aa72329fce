// Predicts how long a plan takes, from what each of its blocks does.
#pragma once

#include "cuda/gemm/plan.hpp"

namespace viewkit::detail::cuda {

/// In nanoseconds.
double predicted_time(const BatchLayout& batch, const GemmPlan& plan, const Capacity& gpu);

}  // namespace viewkit::detail::cuda
