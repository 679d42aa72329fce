// Draws products of every kind that has CUDA kernels.
#pragma once

#include <random>

#include "cuda/gemm/gemm.hpp"

#include "device.hpp"
#include "draw.hpp"

namespace viewkit::tune {

struct Product {
  std::string kind;  ///< Such as "dgemm interleaved batch".
  GemmRequest request;
  const cuda::Planner* planner;
  std::function<void(const cuda::Launch&)> run;
};

std::vector<const cuda::Planner*> all_planners();

/// At a `scale` of 1, the largest take a few milliseconds on an H100.
Product draw_product(std::mt19937_64& random, const Device& device, double scale);

}  // namespace viewkit::tune
