// Random sizes for drawn cases.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace viewkit::tune {

/// From `least` to `most`, with each magnitude as likely as another.
template <class Random>
std::int64_t draw_size(Random& random, double least, double most) {
  std::uniform_real_distribution<> logarithm(std::log(least), std::log(most + 1));
  return static_cast<std::int64_t>(std::exp(logarithm(random)));
}

}  // namespace viewkit::tune
