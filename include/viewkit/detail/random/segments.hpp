// Random segment offsets: integer weights, summed and then scaled to the item count.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/core/wide.hpp>
#include <viewkit/detail/random/box_muller.hpp>
#include <viewkit/detail/random/philox.hpp>

namespace viewkit::detail {

struct SumSegmentWeights {
  using value_type = Index;
  Index* sums;  ///< Of the weights before each segment.
  Index* total;
  Index count;
  std::uint64_t seed;

  KOKKOS_FUNCTION Index weight(Index segment) const {
    // One segment is sure to be empty and the next is sure not to be, so the total is not zero.
    const auto word = RandomStream{seed, Purpose::segments, 0}.word<std::uint64_t>(segment);
    const auto lot = RandomStream{seed, Purpose::segments, 1}.word<std::uint64_t>(0);
    const auto full = static_cast<Index>(multiply_high(lot, static_cast<std::uint64_t>(count)));
    const bool before_full = count >= 3 && (segment + 1 == count ? 0 : segment + 1) == full;
    if (before_full || (segment != full && word % 8 == 0)) return 0;
    return 1 + (negative_log(static_cast<std::uint32_t>(word >> 32) | 1) >> 10);
  }

  KOKKOS_FUNCTION void operator()(Index segment, Index& sum, bool is_final) const {
    if (is_final) sums[segment] = sum;
    sum += weight(segment);
    if (is_final && segment == count - 1) *total = sum;
  }
};

struct ScaleSegmentSums {
  Index* offsets;
  const Index* total;
  Index count;
  Index item_count;

  KOKKOS_FUNCTION void operator()(Index i) const {
    offsets[i] = i == count
                     ? item_count
                     : static_cast<Index>(wide_quotient(Uint128(offsets[i]) * item_count, *total));
  }
};

template <class Exec>
void write_segments(const Exec& exec, Index* offsets, Index item_count, Index count,
                    std::uint64_t seed) {
  const Workspace<Exec> workspace(exec, sizeof(Index));
  auto* const total = workspace.template data<Index>();
  scan_range(exec, "viewkit::random_segments::sum", count,
             SumSegmentWeights{offsets, total, count, seed});
  launch_range(exec, "viewkit::random_segments::scale", count + 1,
               ScaleSegmentSums{offsets, total, count, item_count});
}

VIEWKIT_FOR_SPACES(extern template, write_segments)

}  // namespace viewkit::detail
