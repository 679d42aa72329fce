// GPUs as the planners see them, and drawn sizes.
#pragma once

#include <viewkit/detail/core/complex.hpp>

#include "cuda/tuning/gpu.hpp"
#include "tune/draw.hpp"

namespace viewkit::test {

struct DescribedGpu : detail::cuda::Gpu {
  const char* name;
};

// From NVIDIA's data sheets.
inline constexpr DescribedGpu a100{{80, 108, 1410, 2039, 40 << 20, 163 << 10, 32}, "A100"};
inline constexpr DescribedGpu h100{{90, 132, 1980, 3352, 50 << 20, 227 << 10, 32}, "H100"};
inline constexpr DescribedGpu l40s{{89, 142, 2520, 864, 96 << 20, 99 << 10, 24}, "L40S"};
inline constexpr DescribedGpu b200{{100, 148, 1965, 8000, 126 << 20, 227 << 10, 32}, "B200"};
inline constexpr DescribedGpu gpus[] = {a100, h100, l40s, b200};

using tune::draw_size;

}  // namespace viewkit::test
