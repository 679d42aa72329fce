// The SIMD kernels of src/cpu/random/. Needs no Kokkos.
#pragma once

#include <viewkit/detail/random/distributions.hpp>

namespace viewkit::detail::cpu {

/// A kernel makes this many numbers at a time, and may go on past those that it is asked for.
inline constexpr int sample_step = 128;

template <class Distribution, class Real>
struct Sampler {
  /// Makes the numbers of `count` positions from `first`, a multiple of `group_size`.
  void (*sample)(const Distribution& distribution, const RandomStream& stream, Position first,
                 Index count, Real* numbers);
};

template <class... Reals>
struct SamplersOf : Sampler<Uniform, Reals>..., Sampler<Normal, Reals>... {};

using Samplers = SamplersOf<BFloat16, Float16, float, double>;

/// The kernels for this CPU.
const Samplers& samplers();

}  // namespace viewkit::detail::cpu
