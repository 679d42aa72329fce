// One parallel_reduce over many elements into one value.
//
// A job says what is reduced. It has a Value, whose default is the identity, and:
//
//   runs(), length()                      its elements, as equally long runs
//   bytes()                               all that it reads
//   batch                                 the elements that a GPU lane takes at once
//   add_share(value, run, lane, lanes)    one GPU lane's share of a run
//   add_range(value, run, first, count)   part of a run, on a CPU
//   join(value, other)
//   finish(value)                         called once, on the total
#pragma once

#include <string>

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
  Index bytes() const { return runs() * length() * Index{sizeof(T)}; }
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Value&) const {}
};

template <class Job>
struct FlatKernel : Reduction<typename Job::Value, Job> {
  KOKKOS_FORCEINLINE_FUNCTION void final(typename Job::Value& total) const {
    this->rule.finish(total);
  }
};

/// A team policy, because a range policy keeps the running value in shared memory and, in older
/// versions of Kokkos, launches too few threads to fill a GPU.
template <class Exec, class Job>
struct FlatTeams : FlatKernel<Job> {
  static constexpr int team_threads = 512;

  Index lanes;   ///< Threads that share a run.
  Index groups;  ///< Runs that are read at the same time.

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team,
                                              typename Job::Value& value) const {
    const Job& job = this->rule;
    const Index thread = Index{team.league_rank()} * team_threads + team.team_rank();
    const Index group = groups == 1 ? (thread < lanes ? 0 : 1) : thread / lanes;
    if (group >= groups) return;
    for (Index run = group; run < job.runs(); run += groups) {
      job.add_share(value, run, thread - group * lanes, lanes);
    }
  }
};

/// One piece for each thread.
template <class Job>
struct FlatPieces : FlatKernel<Job> {
  Index pieces;

  void operator()(Index piece, typename Job::Value& value) const {
    const Job& job = this->rule;
    const Index size = job.runs() * job.length();
    const Index end = piece_begin(size, piece + 1, pieces);
    for (Index next = piece_begin(size, piece, pieces); next < end;) {
      const Index first = next % job.length();
      const Index count = lesser(job.length() - first, end - next);
      job.add_range(value, next / job.length(), first, count);
      next += count;
    }
  }
};

/// Whether the calling thread may do a kernel's only piece itself. That saves waking the others,
/// which takes longer than a short vector. A profiler would miss it, so not when one is attached.
template <class Exec>
bool may_skip_launch() {
#ifdef KOKKOS_ENABLE_OPENMP
  if (std::is_same_v<Exec, Kokkos::OpenMP>) return !Kokkos::Profiling::profileLibraryLoaded();
#endif
  return false;
}

template <class Exec>
Index multiprocessors(const Exec& exec) {
  if constexpr (is_cuda<Exec>) {
    return exec.cuda_device_prop().multiProcessorCount;
  } else {
    return divide_up(exec.concurrency(), 2048);
  }
}

/// `total` is a variable, and then this waits for `exec`, or a View in the memory of `exec`.
template <class Exec, class Job, class Total>
void reduce_into(const Exec& exec, const std::string& label, const Job& job, Total& total) {
  if constexpr (runs_on_host<Exec>) {
    cpu::prepare_sums();
    const FlatPieces<Job> kernel{{{job}}, host_threads_for(exec, job.bytes())};
    if constexpr (!is_view<Total>) {
      if (kernel.pieces == 1 && may_skip_launch<Exec>()) {
        kernel.init(total);
        kernel(0, total);
        return kernel.final(total);
      }
    }
    Kokkos::parallel_reduce(label, Range<Exec>(exec, 0, kernel.pieces, Kokkos::ChunkSize(1)),
                            kernel, total);
  } else {
    using Kernel = FlatTeams<Exec, Job>;
    // Measured on an H200: one team for each multiprocessor has enough loads in flight, and the
    // fewest partial results for the last warp to join.
    const Index most = multiprocessors(exec) * Kernel::team_threads;
    const Index lanes = lesser(most, greater<Index>(divide_up(job.length(), Job::batch), 1));
    const Index groups = greater<Index>(lesser(job.runs(), most / lanes), 1);
    const Index teams = divide_up(groups * lanes, Kernel::team_threads);
    using Policy = TeamsOf<Exec, Kernel::team_threads, Kernel::team_threads>;
    Kokkos::parallel_reduce(label, team_policy<Policy>(exec, teams, Kernel::team_threads, 1),
                            Kernel{{{job}}, lanes, groups}, total);
  }
}

/// Waits for `exec`.
template <class Exec, class Job>
typename Job::Value reduce_job(const Exec& exec, const std::string& label, const Job& job) {
  typename Job::Value total;
  reduce_into(exec, label, job, total);
  return total;
}

}  // namespace viewkit::detail::reduce
