// Operations on 128 bits, made of narrower ones. A compiler would call its runtime library for
// these, and AMD's GPUs have none. Needs no Kokkos.
#pragma once

#include <cstdint>

#include <viewkit/detail/core/bits.hpp>

namespace viewkit::detail {

/// Rounded down. The divisor is below 2^63, and the quotient fits.
VIEWKIT_INLINE std::uint64_t wide_quotient(Uint128 dividend, std::uint64_t divisor) {
  if (dividend >> 64 == 0) return static_cast<std::uint64_t>(dividend) / divisor;
  // The remainder stays in the upper half while the quotient's bits enter the lower.
  const Uint128 step = Uint128{divisor} << 64;
  for (int bit = 0; bit < 64; ++bit) {
    dividend <<= 1;
    if (dividend >= step) dividend = dividend - step + 1;
  }
  return static_cast<std::uint64_t>(dividend);
}

/// Rounded once, as a cast is.
VIEWKIT_INLINE double wide_to_double(Uint128 value) {
  // Two halves of 52 bits are exact. Of what lies below them, it only matters whether it is zero.
  const int dropped = value >> 104 == 0 ? 0 : 24;
  const Uint128 kept = value >> dropped | Uint128{value >> dropped << dropped != value};
  const auto high = static_cast<double>(static_cast<std::uint64_t>(kept >> 52));
  const auto low = static_cast<double>(static_cast<std::uint64_t>(kept) << 12 >> 12);
  return (high * 0x1p52 + low) * (1 << dropped);
}
VIEWKIT_INLINE double wide_to_double(Int128 value) {
  const auto bits = static_cast<Uint128>(value);
  return value < 0 ? -wide_to_double(-bits) : wide_to_double(bits);
}

/// The whole part of a number in [0, 2^128).
VIEWKIT_INLINE Uint128 wide_floor(double value) {
  const auto high = static_cast<std::uint64_t>(value * 0x1p-64);
  const auto low = static_cast<std::uint64_t>(value - static_cast<double>(high) * 0x1p64);
  return Uint128{high} << 64 | low;
}

}  // namespace viewkit::detail
