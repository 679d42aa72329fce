// GemmPath::reduce: each register tile of C is a parallel_reduce over k.
#pragma once

#include <viewkit/detail/backend/intrinsics.hpp>
#include <viewkit/detail/gemm/register_tile.hpp>
#include <viewkit/detail/kokkos/workspace.hpp>

namespace viewkit::detail {

/// Measured on an NVIDIA H200; on the host, a team is one thread with one lane.
template <class Exec, class T>
struct ReduceTuning {
  static constexpr bool host = runs_on_host<Exec>;
  static constexpr int side = host || sizeof(T) > 8 ? 4 : 8;  ///< Of a register tile.
  /// Terms in one iteration of the reduction: on a GPU, 16 bytes of a row.
  static constexpr int depth = host ? 1 : lesser(4, greater(1, 16 / int{sizeof(T)}));
  /// A team is one warp: 8 lanes for each of 2 x 2 tiles, whose loads meet in the same cache lines.
  static constexpr int lanes = host ? 1 : 8;
  static constexpr int grid = host ? 1 : 2;
  static constexpr Index prefetch_terms = 2 * lanes * depth;  ///< How far ahead.
  static constexpr Index shortest_slice = host ? 1024 : 256;

  /// How many teams it takes to keep the whole space busy.
  static Index teams_wanted(const Exec& exec) {
    return host ? 4 * exec.concurrency() : exec.concurrency() / 256;
  }
};

/// One team computes one slice of k for one block of C.
template <class Exec, class T>
struct ReduceKernel {
  using Tuning = ReduceTuning<Exec, T>;
  using Tile = RegisterTile<T, Tuning::side, Tuning::side>;
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<128, 1>>;
  static constexpr Index block_side = Tuning::grid * Tuning::side;

  GemmProblem<T> problem;
  Index slice_length;
  Index slice_stride;  ///< From one slice's C to the next one's.

  KOKKOS_INLINE_FUNCTION Index across() const { return divide_up(problem.n(), block_side); }
  KOKKOS_INLINE_FUNCTION Index blocks() const {
    return divide_up(problem.m(), block_side) * across();
  }

  KOKKOS_INLINE_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const Index slice = team.league_rank() / blocks();
    const Index block = team.league_rank() % blocks();
    const Index i = block / across() * block_side + team.team_rank() / Tuning::grid * Tuning::side;
    const Index j = block % across() * block_side + team.team_rank() % Tuning::grid * Tuning::side;
    if (i >= problem.m() || j >= problem.n()) return;

    const Index first = slice * slice_length;
    const Index steps = divide_up(lesser(slice_length, problem.k() - first), Tuning::depth);
    Tile tile;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, steps),
        [&](Index step, Tile& sum) {
          const Index p = first + step * Tuning::depth;
          if (!Tuning::host && slice_stride != 0) prefetch(i, j, p, step % Tuning::side);
          sum.template add_terms<Tuning::depth>(problem, i, j, p);
        },
        tile);
    Kokkos::single(Kokkos::PerThread(team), [&] {
      GemmProblem<T> target = problem;
      target.c.data += slice * slice_stride;
      tile.store(target, i, j);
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

  void launch(const Exec& exec) const {
    const auto teams = static_cast<int>(blocks() * divide_up(problem.k(), slice_length));
    Kokkos::parallel_for("viewkit::gemm::reduce",
                         Policy(exec, teams, Tuning::grid * Tuning::grid, Tuning::lanes), *this);
  }
};

/// One team adds up the slices' results for one entry of C, in an order that never varies.
template <class Exec, class T>
struct AddSlicesKernel {
  GemmProblem<T> problem;
  Matrix<const T> partials;  ///< One row for each entry of C, one column for each slice.

  KOKKOS_INLINE_FUNCTION void operator()(
      const typename Kokkos::TeamPolicy<Exec>::member_type& team) const {
    using Entry = RegisterTile<T, 1, 1>;
    const Index entry = team.league_rank();
    Entry total;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, partials.columns),
        [&](Index slice, Entry& sum) { sum.at[0][0] += partials(entry, slice); }, total);
    Kokkos::single(Kokkos::PerThread(team),
                   [&] { total.store(problem, entry / problem.n(), entry % problem.n()); });
  }
};

template <class Exec, class T>
void gemm_reduce(const Exec& exec, const GemmProblem<T>& given) {
  const GemmProblem<T> problem = given.with_row_major_c();
  using Tuning = ReduceTuning<Exec, T>;
  ReduceKernel<Exec, T> kernel{problem, problem.k(), 0};
  const Index most_slices =
      lesser(Tuning::teams_wanted(exec) / kernel.blocks(), problem.k() / Tuning::shortest_slice);
  if (most_slices <= 1) return kernel.launch(exec);

  // C alone is too small to occupy the machine, so teams share k as well.
  kernel.slice_length =
      round_up(divide_up(problem.k(), most_slices), Tuning::lanes * Tuning::depth);
  const Index slices = divide_up(problem.k(), kernel.slice_length);
  const Index entries = problem.m() * problem.n();
  const Workspace workspace(exec, slices * entries * sizeof(T));
  T* const partials = workspace.template data<T>();
  kernel.problem.alpha = T(1);
  kernel.problem.beta = T(0);
  kernel.problem.c = {partials, problem.m(), problem.n(), problem.n(), 1};
  kernel.slice_stride = entries;
  kernel.launch(exec);
  Kokkos::parallel_for(
      "viewkit::gemm::reduce::add_slices",
      Kokkos::TeamPolicy<Exec>(exec, static_cast<int>(entries), 1, Tuning::host ? 1 : 32),
      AddSlicesKernel<Exec, T>{problem, {partials, entries, slices, 1, entries}});
}

}  // namespace viewkit::detail
