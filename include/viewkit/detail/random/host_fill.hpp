// Random reals on a CPU. SIMD kernels make long runs of consecutive positions in a buffer, and a
// copy takes them to a block of the View, in whatever layout that has.
#pragma once

#include <viewkit/detail/copy/copy.hpp>
#include <viewkit/detail/random/blocks.hpp>
#include <viewkit/detail/random/cpu_samplers.hpp>
#include <viewkit/detail/random/generators.hpp>

namespace viewkit::detail {

/// The type as which the kernels make a number.
template <class Real>
using SampledAs = std::conditional_t<is_known_half<Real>, Half<float_digits<Real>>, Real>;

template <class T, class Generator>
inline constexpr bool has_simd_sampler = false;
template <class T, class Distribution>
inline constexpr bool has_simd_sampler<T, RandomGenerator<Distribution>> =
    std::is_base_of_v<cpu::Sampler<Distribution, SampledAs<RealOf<T>>>, cpu::Samplers>;

template <class T, class Distribution>
class BlockFiller {
  using Real = SampledAs<RealOf<T>>;
  static constexpr Index capacity = lesser<Index>(4096, (32 << 10) / sizeof(T));
  static constexpr Index padded =
      capacity + (2 * FillBlocks::most_runs + 1) * FillBlocks::gap + cpu::sample_step;

 public:
  BlockFiller(const Strided<T>& view, const RandomGenerator<Distribution>& generator,
              Position offset)
      : blocks_(view.shape, capacity), data_(view.data), generator_(generator), offset_(offset) {}

  Index block_count() const { return blocks_.grid.size(); }

  void fill(Index number) const {
    const FillBlocks::Block block = blocks_[number];
    alignas(64) Real reals[padded * reals_in<T>];
    Real* const first_run = reals + FillBlocks::gap * reals_in<T>;
    for (Index run = 0; run < block.runs.extent; ++run) {
      const Displacement at = block.runs.step * run;
      const Position position = offset_ + block.position + at.x;
      const auto shift = static_cast<Index>(position % group_size);
      make(position - shift, block.run_length + shift, first_run + (at.y - shift) * reals_in<T>);
    }
    T* const to = data_ + block.corner;
    const auto* const from = reinterpret_cast<const T*>(first_run);
    const HostTiling tiling(block.copy, /*threads=*/1, {}, from);
    tiling.for_each(0, tiling.corners.size(),
                    [&](const HostTiling::Tile& tile) { copy_tile(to, from, tile); });
  }

 private:
  void make(Position first, Index count, Real* reals) const {
    const cpu::Sampler<Distribution, Real>& kernel = cpu::samplers();
    const auto sample = [&](std::uint32_t member, Real* numbers) {
      kernel.sample(generator_.distribution, {generator_.seed, Distribution::purpose, member},
                    first, count, numbers);
    };
    if constexpr (is_complex<T>) {
      alignas(64) Real parts[2][padded];
      sample(0, parts[0]);
      sample(1, parts[1]);
      for (Index i = 0; i < count; ++i) reals[2 * i] = parts[0][i], reals[2 * i + 1] = parts[1][i];
    } else {
      sample(0, reals);
    }
  }

  FillBlocks blocks_;
  T* data_;
  RandomGenerator<Distribution> generator_;
  Position offset_;
};

template <class Exec, class T, class Distribution>
void fill_by_blocks(const Exec& exec, const Strided<T>& view,
                    const RandomGenerator<Distribution>& generator, Position offset) {
  constexpr const char* label = "viewkit::fill";
  constexpr Index effort = 8;  // To make a byte takes as long as to copy so many.
  const BlockFiller<T, Distribution> filler(view, generator, offset);
  const Index threads = host_threads_for(exec, effort * view.shape.size() * Index{sizeof(T)});
  const Shares shares{filler.block_count(), lesser(threads, filler.block_count())};
  launch_range(exec, label, shares.shares, [&](Index share) {
    for (Index number = shares.begin(share); number < shares.begin(share + 1); ++number)
      filler.fill(number);
  });
  if (!Backend<Exec>::is_synchronous) fence(exec, label);
}

}  // namespace viewkit::detail
