// Test data as a function of position: the same bits on every backend, layout and thread count,
// under any compiler flags, and in every release. All of this can be called inside a kernel.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstdint>
#include <type_traits>

#include <viewkit/detail/random/generators.hpp>

namespace viewkit {

/// Options of `random_bits`.
struct BitOptions {
  int begin_bit = 0;  ///< Bits outside [begin_bit, end_bit) are zero.
  int end_bit = 128;
  int entropy_reduction = 0;  ///< r ANDs r + 1 draws, so fewer bits are set; -1 gives zero.
};

/// `value` everywhere. A number goes to the real part of a complex element, and to each member of
/// any other element with Members.
template <class Value>
KOKKOS_INLINE_FUNCTION detail::Constant<Value> constant(const Value& value) {
  return {value};
}

/// `first` + position, converted as by `constant`.
template <class Value = int>
KOKKOS_INLINE_FUNCTION auto iota(Value first = 0) {
  using Wide = std::conditional_t<sizeof(Value) < 8, std::int64_t, Value>;
  using Counter = std::conditional_t<detail::is_integer<Value>, Wide, double>;
  return detail::Iota<Counter>{detail::convert<Counter>(first)};
}

/// Uniform in [low, high): integers for integer elements and reals for floating-point ones,
/// whatever the type of the bounds.
template <class Low, class High>
KOKKOS_INLINE_FUNCTION detail::RandomGenerator<detail::Uniform> uniform(Low low, High high,
                                                                        std::uint64_t seed) {
  return {{detail::ExactNumber::of(low), detail::ExactNumber::of(high)}, seed};
}

/// Normally distributed and always finite, for floating-point elements.
KOKKOS_INLINE_FUNCTION detail::RandomGenerator<detail::Normal> normal(double mean, double deviation,
                                                                      std::uint64_t seed) {
  return {{detail::ExactNumber::of(mean), detail::ExactNumber::of(deviation)}, seed};
}

/// Any bit pattern except NaN.
KOKKOS_INLINE_FUNCTION detail::RandomGenerator<detail::RandomBits> random_bits(
    std::uint64_t seed, const BitOptions& options = {}) {
  return {{options.begin_bit, options.end_bit, options.entropy_reduction}, seed};
}

/// +1 or -1.
KOKKOS_INLINE_FUNCTION detail::RandomGenerator<detail::RandomSign> random_sign(std::uint64_t seed) {
  return {{}, seed};
}

/// The values of `generator`, with about one in 256 replaced by +0 and as many by -0.
template <class Generator>
KOKKOS_INLINE_FUNCTION detail::WithSignedZeros<Generator> with_signed_zeros(
    const Generator& generator, std::uint64_t seed) {
  return {generator, seed};
}

/// The element that `fill` puts at `position`. Unlike `fill`, it does not check that the
/// generator's arguments suit `T`.
template <class T, class Generator>
KOKKOS_INLINE_FUNCTION T generate(const Generator& generator, std::int64_t position) {
  return detail::convert<T>(detail::generate_one<detail::KernelType<T>>(generator, position));
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
