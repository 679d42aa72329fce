// GemmPath::reduce: each register tile of C is a reduction over k, by the lanes of a thread.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/gemm/register_tile.hpp>
#include <viewkit/detail/gemm/split_k.hpp>

namespace viewkit::detail {

/// Measured on an NVIDIA H200; on the host, a team is one thread with one lane.
template <class T, int warp_size>
struct ReduceTuning {
  static constexpr bool host = warp_size == 1;
  static constexpr int side = host || sizeof(T) > 8 ? 4 : 8;  ///< Of a register tile.
  /// Terms in one iteration of the reduction: on a GPU, 16 bytes of a row.
  static constexpr int depth = host ? 1 : lesser(4, greater(1, 16 / int{sizeof(T)}));
  /// A team is one warp, shared by 2 x 2 tiles whose loads meet in the same cache lines.
  static constexpr int grid = host ? 1 : 2;
  static constexpr int lanes = warp_size / (grid * grid);
  static constexpr Index prefetch_terms = 2 * lanes * depth;  ///< How far ahead.
  static constexpr Index shortest_split = host ? 1024 : 256;

  /// How many teams it takes to keep the whole space busy.
  static Index teams_wanted(Index threads) {
    return host ? 4 * threads : threads / (8 * warp_size);
  }
};

/// One team computes one split of k for one block of C.
template <class Problem, class Tuning>
struct ReduceKernel {
  using Tile = RegisterTile<typename Problem::Accumulator, Tuning::side, Tuning::side>;
  static constexpr Index block_side = Tuning::grid * Tuning::side;

  Problem problem;
  Index split_length;
  Index split_stride;  ///< From one split's C to the next one's.

  KOKKOS_INLINE_FUNCTION Index across() const { return divide_up(problem.n(), block_side); }
  KOKKOS_INLINE_FUNCTION Index blocks() const {
    return divide_up(problem.m(), block_side) * across();
  }

  template <class Member>
  KOKKOS_INLINE_FUNCTION void operator()(const Member& team) const {
    const Index split = team.league_rank() / blocks();
    const Index block = team.league_rank() % blocks();
    const Index first = split * split_length;
    const Index steps = divide_up(lesser(split_length, problem.k() - first), Tuning::depth);
    for_each_in(over_threads(team, Tuning::grid * Tuning::grid), [&](int thread) {
      const Index i = block / across() * block_side + thread / Tuning::grid * Tuning::side;
      const Index j = block % across() * block_side + thread % Tuning::grid * Tuning::side;
      if (i >= problem.m() || j >= problem.n()) return;

      Tile tile = reduce_over<Tile>(over_lanes(team, steps), [&](Index step, Tile& sum) {
        const Index p = first + step * Tuning::depth;
        if (!Tuning::host && split_stride != 0) prefetch(i, j, p, step % Tuning::side);
        sum.template add_terms<Tuning::depth>(problem, i, j, p);
      });
      once_per_thread(team, [&] {
        Problem target = problem;
        target.c.data += split * split_stride;
        tile.store(target, i, j);
      });
    });
  }

  /// A small C streams its operands from memory, and the tiles' registers leave room for too few
  /// warps to hide that. Each lane asks for one line of A and one of B, on a diagonal of the terms
  /// ahead, so that the team covers all of them in either layout.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(Index i, Index j, Index p, Index lane) const {
    const auto term = [&](Index other) {
      const Index skew = other / Tuning::side % 2 * Tuning::depth / 2;
      return lesser(p + Tuning::prefetch_terms + skew, problem.k() - 1);
    };
    prefetch_to_l2(&problem.a(lesser(i + lane, problem.m() - 1), term(j)));
    prefetch_to_l2(&problem.b(term(i), lesser(j + lane, problem.n() - 1)));
  }

  template <class Exec>
  void launch(const Exec& exec) const {
    const Index teams = blocks() * divide_up(problem.k(), split_length);
    launch_teams<Kokkos::LaunchBounds<128, 1>>(
        exec, "viewkit::gemm::reduce", {teams, Tuning::grid * Tuning::grid, Tuning::lanes}, *this);
  }
};

/// A host space can follow the plan for any `warp_size`, which lets a machine without a GPU test
/// it.
template <int warp_size, class Exec, class Problem>
void gemm_reduce(const Exec& exec, const Problem& problem, Index threads) {
  using Accumulator = typename Problem::Accumulator;
  using Tuning = ReduceTuning<Accumulator, warp_size>;
  const ReduceKernel<Problem, Tuning> whole{problem, problem.k(), 0};
  const Index most_splits =
      lesser(Tuning::teams_wanted(threads) / whole.blocks(), problem.k() / Tuning::shortest_split);
  if (most_splits <= 1) return whole.launch(exec);

  // C alone is too small to occupy the machine, so teams share k as well (split-K).
  const Index split_length =
      round_up(divide_up(problem.k(), most_splits), Tuning::lanes * Tuning::depth);
  const Index splits = divide_up(problem.k(), split_length);
  const Index entries = problem.m() * problem.n();
  const Workspace workspace(exec, splits * entries * sizeof(Accumulator));
  auto* const partials = workspace.template data<Accumulator>();
  const auto part = problem.product_into(partials);
  ReduceKernel<std::decay_t<decltype(part)>, Tuning>{part, split_length, entries}.launch(exec);
  add_splits(exec, batch_of_one(problem), partials, splits, Index{32});
}

}  // namespace viewkit::detail
