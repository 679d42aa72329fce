// Division of numbers under 2^31 by one multiplication.
#pragma once

#include <cstdint>

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::cuda {

struct Divisor {
  int value = 1;
  std::uint32_t reciprocal = 1U << 31;
  int shift = 31;

  Divisor() = default;
  explicit Divisor(Index divisor)
      : value(static_cast<int>(divisor)), shift(94 - __builtin_clzll(2 * divisor - 1)) {
    reciprocal = static_cast<std::uint32_t>(divide_up(Index{1} << shift, divisor));
  }

  /// Leaves the quotient in `number`, and returns the remainder.
  VIEWKIT_INLINE int divide(int& number) const {
    const int dividend = number;
    number = static_cast<int>(std::uint64_t{reciprocal} * std::uint32_t(dividend) >> shift);
    return dividend - number * value;
  }
};

}  // namespace viewkit::detail::cuda
