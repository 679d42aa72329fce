// One sum over all elements of Views of any rank and layout, on a CPU. Threads share out the tiles
// of core/tiling.hpp, so ghost cells and differing layouts cost little.
#pragma once

#include <viewkit/detail/core/tiling.hpp>
#include <viewkit/detail/reduce/host_sums.hpp>

namespace viewkit::detail::reduce {

template <class Rule, class X, class Y>
struct TotalOfTiles : Reduction<typename Rule::Sum, MemberJoin> {
  Rule terms;
  const X* x;
  const Y* y;
  const HostTiling& tiling;
  Shares shares;

  void operator()(Index share, typename Rule::Sum& sum) const {
    tiling.for_each(shares.begin(share), shares.begin(share + 1), [&](const auto& tile) {
      const auto& [corner, outer, inner] = tile;
      terms.add_all(
          sum,
          Matrix<const X>{x + corner.x, outer.extent, inner.extent, outer.step.x, inner.step.x},
          Matrix<const Y>{y + corner.y, outer.extent, inner.extent, outer.step.y, inner.step.y});
    });
  }
};

/// A rule with one operand ignores y. Waits for `exec`.
template <class Exec, class Rule, class X, class Y>
typename Rule::Sum host_total(const Exec& exec, const char* label, const Rule& rule, Axes axes,
                              const X* x, const Y* y) {
  if constexpr (Rule::operands == 1) {
    y = x;
    for (int d = 0; d < axes.rank; ++d) axes.at[d].step.y = axes.at[d].step.x;
  }
  const Index size = axes.size();
  if (size == 0) return {};
  const Index threads = host_threads_for(exec, size * Rule::operands * Index{sizeof(X)});
  const HostTiling tiling(axes, threads, x, y);
  return reduce_range(
      exec, label, threads,
      TotalOfTiles<Rule, X, Y>{{}, rule, x, y, tiling, {tiling.corners.size(), threads}});
}

}  // namespace viewkit::detail::reduce
