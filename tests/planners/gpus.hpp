// GPUs as the planners see them, and drawn sizes.
#pragma once

#include <cmath>
#include <random>

#include <viewkit/detail/core/complex.hpp>

namespace viewkit::test {

struct Gpu {
  const char* name;
  int multiprocessors;
  int block_bytes;  ///< The most shared memory that a block may have.
  bool is_hopper;
};

inline constexpr Gpu gpus[] = {{"A100", 108, 163 << 10, false},
                               {"H100", 132, 227 << 10, true},
                               {"L40S", 142, 99 << 10, false}};

/// From 1 to `most`, with each magnitude as likely as another.
inline int draw_size(std::mt19937& random, double most) {
  return static_cast<int>(std::pow(most + 1, std::uniform_real_distribution<>(0, 1)(random)));
}

}  // namespace viewkit::test
