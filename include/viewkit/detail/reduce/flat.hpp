// One reduction over many elements into one value.
//
// A job says what is reduced. It has a Value, whose default is the identity, and:
//
//   runs(), length()                      its elements, as equally long runs
//   has_interleaved_runs()                as Runs::are_interleaved
//   bytes()                               all that it reads
//   batch                                 the elements that a GPU lane takes at once
//   add_share(value, run, lane, lanes)    one GPU lane's share of a run
//   add_range(value, run, first, count)   part of a run, on a CPU
//   join(value, other)
#pragma once

#include <viewkit/detail/core/axes.hpp>
#include <viewkit/detail/reduce/host_sums.hpp>
#include <viewkit/detail/reduce/lanes.hpp>
#include <viewkit/detail/reduce/runs.hpp>

namespace viewkit::detail::reduce {

/// The base of a job over a View of any rank.
template <class T>
struct RunsJob {
  static constexpr Index batch = 2 * batch_size<T>;

  Runs<T> elements;

  KOKKOS_FORCEINLINE_FUNCTION Index runs() const { return elements.count(); }
  KOKKOS_FORCEINLINE_FUNCTION Index length() const { return elements.length(); }
  bool has_interleaved_runs() const { return elements.are_interleaved(); }
  Index bytes() const { return runs() * length() * Index{sizeof(T)}; }
};

/// One piece for each thread of a CPU.
template <class Job>
struct FlatPieces : Reduction<typename Job::Value, Job> {
  Index pieces;

  void operator()(Index piece, typename Job::Value& value) const {
    const Job& job = this->rule;
    const Index size = job.runs() * job.length();
    for_each_stretch(
        piece_begin(size, piece, pieces), piece_begin(size, piece + 1, pieces), job.length(), size,
        [&](Index run, Index first, Index count) { job.add_range(value, run, first, count); });
  }
};

/// Teams, because a range policy keeps the running value in shared memory and, in older versions of
/// Kokkos, launches too few threads to fill a GPU.
template <class Job>
struct FlatTeams : Reduction<typename Job::Value, Job> {
  using Bounds = TeamBounds<flat_team_threads, flat_team_threads>;

  Index lanes;     ///< Threads that share a run.
  Index groups;    ///< Runs that are read at the same time.
  bool is_across;  ///< Whether neighbouring threads take neighbouring runs, so that loads coalesce.

  template <class Exec>
  static FlatTeams of(const Exec& exec, const Job& job) {
    const Index most = Backend<Exec>::multiprocessors(exec) * flat_team_threads;
    const Index each = lesser(most, greater<Index>(divide_up(job.length(), Job::batch), 1));
    if (job.has_interleaved_runs()) {
      const Index together = lesser(job.runs(), most);
      return {{job}, lesser(each, most / together), together, true};
    }
    return {{job}, each, greater<Index>(lesser(job.runs(), most / each), 1), false};
  }
  Teams teams() const { return {divide_up(groups * lanes, flat_team_threads), flat_team_threads}; }

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Member& team,
                                              typename Job::Value& value) const {
    const Job& job = this->rule;
    const Index thread = Index{team.league_rank()} * flat_team_threads + team.team_rank();
    if (thread >= groups * lanes) return;
    const Index width = is_across ? groups : lanes;
    const Index slower = thread < width ? 0 : thread / width, faster = thread - slower * width;
    for (Index run = is_across ? faster : slower; run < job.runs(); run += groups)
      job.add_share(value, run, is_across ? slower : faster, lanes);
  }
};

/// Waits for `exec`.
template <class Exec, class Job>
typename Job::Value reduce_job(const Exec& exec, const char* label, const Job& job) {
  if constexpr (runs_on_host<Exec>) {
    const Index pieces = host_threads_for(exec, job.bytes());
    return reduce_range(exec, label, pieces, FlatPieces<Job>{{job}, pieces});
  } else {
    const auto kernel = FlatTeams<Job>::of(exec, job);
    typename Job::Value total;
    Kokkos::parallel_reduce(kernel_label(label),
                            team_policy<typename FlatTeams<Job>::Bounds>(exec, kernel.teams()),
                            kernel, total);
    return total;
  }
}

/// Each team leaves its value in workspace, and the last to arrive joins them in order. A top-level
/// parallel_reduce would use the instance's scratch memory, which a graph cannot keep alive.
template <class Exec, class Job, class Results>
struct FlatTeamsInPlace {
  using Value = typename Job::Value;

  FlatTeams<Job> shares;
  Results results;
  Value* partials;
  unsigned* arrivals;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto threads = over_threads(team, flat_team_threads);
    auto total = reduce_over<Value>(threads, [&](int, Value& value) { shares(team, value); });
    if (team.league_size() > 1) {
      once_per_team(team, [&] { partials[team.league_rank()] = total; });
      if (!arrives_last(team, *arrivals, team.league_size())) return;
      total = reduce_over<Value>(over_threads(team, team.league_size()),
                                 [&](int other, Value& value) { value.join(partials[other]); });
    }
    once_per_team(team, [&] { results({}, total); });
  }
};

/// Stores the total through `results`, on `exec`. Does not block.
template <class Exec, class Job, class Results>
void reduce_job(const Exec& exec, const char* label, const Job& job, const Results& results) {
  if constexpr (runs_on_host<Exec>) {
    results({}, reduce_job(exec, label, job));
  } else {
    using Value = typename Job::Value;
    const auto shares = FlatTeams<Job>::of(exec, job);
    const Teams teams = shares.teams();
    const Workspace workspace(exec, teams.count > 1 ? teams.count * sizeof(Value) : 0);
    const FlatTeamsInPlace<Exec, Job, Results> kernel{
        shares, results, workspace.template data<Value>(), workspace.counters()};
    launch_teams<typename FlatTeams<Job>::Bounds>(exec, label, teams, kernel);
  }
}

}  // namespace viewkit::detail::reduce
