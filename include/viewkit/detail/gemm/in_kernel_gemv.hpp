// serial::gemv and team::gemv. Short rows are plain sums, as in gemm; long ones are a fast dot.
#pragma once

#include <viewkit/detail/gemm/gemv.hpp>
#include <viewkit/detail/gemm/in_kernel.hpp>
#include <viewkit/detail/reduce/nested.hpp>

namespace viewkit::detail {

/// A row for each thread and lane.
template <class Threads, class T, class Entry>
KOKKOS_INLINE_FUNCTION void dot_rows(const Threads& threads, const GemvProblem<T, Entry>& problem) {
  using Sum = reduce::FastSumOf<T>;
  const reduce::Products<Sum, T> rule{{}, problem.conjugate_a};
  threads.for_each(problem.a.rows, [&](Index i) {
    constexpr int count = 4;
    Sum sum;
    for (Index j = 0; j < problem.a.columns; j += count) {
      T as[count] = {};
      T xs[count] = {};
      VIEWKIT_UNROLL
      for (int k = 0; k < count; ++k) {
        if (j + k < problem.a.columns) as[k] = problem.a(i, j + k), xs[k] = problem.x[j + k];
      }
      rule.add(sum, as, xs);
    }
    problem.results({0, 0, i * problem.y_stride}, sum);
  });
}

template <class T, class Entry>
KOKKOS_FORCEINLINE_FUNCTION GemmProblem<T, T, Entry> as_gemm(const GemvProblem<T, Entry>& given) {
  const auto& [alpha, beta, y] = given.results;
  return {alpha.get(),
          given.a,
          {given.x.data, given.a.columns, 1, given.x.stride, 1},
          beta.get(),
          {y, given.a.rows, 1, given.y_stride, 1},
          given.conjugate_a};
}

template <class Problem>
KOKKOS_FORCEINLINE_FUNCTION bool has_short_rows(const Problem& problem) {
  return is_one_chain(problem, InKernelTuning::most_plain_terms) && problem.m() <= INT_MAX;
}

template <class Y, class T, class Entry>
KOKKOS_FORCEINLINE_FUNCTION void serial_gemv(const GemvProblem<T, Entry>& given) {
  const auto problem = as_gemm(given);
  if (!has_short_rows(problem)) return dot_rows(reduce::OneThread(), given);
  if (!ran_on_microkernels(problem)) compute_tiles<tile_side<Y, 0>, 1>(problem);
}

/// A row for each thread, whose lanes share its terms.
template <class Member, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void share_terms(const Member& team, const Problem& problem) {
  using Sum = RegisterTile<typename Problem::Accumulator, 1, 1>;
  for_each_in(over_threads(team, static_cast<int>(problem.m())), [&](int i) {
    const auto row = problem.a.row(i);
    const Sum sum =
        reduce_over<Sum>(over_lanes(team, static_cast<int>(problem.k())), [&](int p, Sum& own) {
          own.at[0][0] += conjugate_if(problem.conjugate_a, row[p]) * problem.b(p, 0);
        });
    once_per_thread(team, [&] { problem.store(i, 0, sum.at[0][0]); });
  });
}

template <class Y, class Member, class T, class Entry>
KOKKOS_FORCEINLINE_FUNCTION void team_gemv(const Member& team, const GemvProblem<T, Entry>& given) {
  const auto problem = as_gemm(given);
  if (!has_short_rows(problem)) return dot_rows(reduce::WholeTeam<Member>{team}, given);
  if constexpr (VIEWKIT_ON_DEVICE) {
    const bool is_by_rows = problem.a.column_stride < problem.a.row_stride;
    if (is_by_rows && vector_length() > 1 && problem.k() > vector_length()) {
      share_terms(team, problem);
    } else {
      for_each_in(over_team(team, static_cast<int>(problem.m())),
                  [&](int i) { compute_tiles<1, 1>(problem.part(i, 0, 0, 1, 1, problem.k())); });
    }
  } else {
    share_rows(team, problem, [](const auto& band) {
      if (!ran_on_microkernels(band)) compute_tiles<tile_side<Y, 0>, 1>(band);
    });
  }
  team.team_barrier();
}

}  // namespace viewkit::detail
