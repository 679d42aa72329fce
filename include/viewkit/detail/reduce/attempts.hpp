// Many short reproducible sums on a GPU, where joining and rounding BinnedSums would take longer
// than reading the terms. The kernels run with TrialSums first. Behind them the same kernels are
// queued with BinnedSums, and return at once unless a trial has failed. Nothing waits.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/reduce/sums.hpp>
#include <viewkit/detail/reduce/trial_sum.hpp>
#include <viewkit/detail/reduce/tuning.hpp>

namespace viewkit::detail::reduce {

/// Calls kernel(team, rank) for each rank below `count`. With `may_skip` it is a grid-stride loop,
/// which returns at once if `is_needed` points to a zero.
template <class Exec, class Kernel, bool may_skip>
struct AttemptTeams {
  Kernel kernel;
  Index count;
  const unsigned* is_needed;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team) const {
    if constexpr (may_skip) {
      if (is_needed && *is_needed == 0) return;
      for (Index rank = team.league_rank(); rank < count; rank += team.league_size()) {
        if (rank != team.league_rank()) team.team_barrier();
        kernel(team, rank);
      }
    } else {
      kernel(team, team.league_rank());
    }
  }
};

/// One pass of a reduction's kernels: either the trial, or the pass that cannot fail.
template <class SumType>
struct Attempt {
  using Sum = SumType;

  unsigned* has_failed = nullptr;  ///< Null where there is no trial.

  template <class Out>
  KOKKOS_FORCEINLINE_FUNCTION void store(Out& out, const Sum& sum) const {
    if constexpr (std::is_same_v<Sum, TrialSum>) {
      if (!sum.find(out)) Kokkos::atomic_exchange(has_failed, 1U);
    } else {
      out = value_of<Out>(sum);
    }
  }

  /// As launch_teams, for kernel(team, rank).
  template <class Bounds, class Scratch = NoScratch, class Exec, class Kernel>
  void launch(const Exec& exec, const char* label, Teams teams, const Kernel& kernel) const {
    constexpr bool may_skip = std::is_same_v<Sum, BinnedSum>;
    const AttemptTeams<Exec, Kernel, may_skip> all{kernel, teams.count, has_failed};
    if (may_skip && has_failed) teams.count = lesser(teams.count, teams_after_a_trial);
    launch_teams<Bounds, Scratch>(exec, label, teams, all);
  }
};

struct ClearFlag {
  unsigned* flag;

  KOKKOS_FUNCTION void operator()(Index) const { *flag = 0; }
};

/// Calls run(attempt) once or twice, so that the outputs end as the values of Sums.
template <class Sum, bool has_trial, class Exec, class Run>
void attempt_sums(const Exec& exec, [[maybe_unused]] bool is_worth_a_trial, const Run& run) {
  if constexpr (has_trial) {
    if (is_worth_a_trial) {
      const Workspace<Exec> workspace(exec, 1);  // For its first counter.
      run(Attempt<TrialSum>{workspace.counters()});
      run(Attempt<Sum>{workspace.counters()});
      return launch_range(exec, "viewkit::attempts::clear", 1, ClearFlag{workspace.counters()});
    }
  }
  run(Attempt<Sum>());
}

template <class Exec, class Sum, class Out>
inline constexpr bool has_trial_sums = is_cuda<Exec> && std::is_same_v<Sum, BinnedSum> &&
                                       (std::is_same_v<Out, float> || std::is_same_v<Out, double>);

/// Whether `sums` of `terms` in all are many and short enough.
inline bool is_worth_a_trial(Index terms, Index sums, Index longest_mean) {
  return terms >= fewest_terms_for_a_trial && terms <= TrialSum::most_terms &&
         terms / sums <= longest_mean;
}

}  // namespace viewkit::detail::reduce
