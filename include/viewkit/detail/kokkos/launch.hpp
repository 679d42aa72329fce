// How every portable kernel is started.
//
// A thread that must not start kernels, such as one inside a parallel region, does all the work
// itself. So does any thread with a single piece of work: waking the others takes longer. Each
// other thread of a host takes one share of the work, in the default floating-point environment.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <viewkit/detail/core/environment.hpp>
#include <viewkit/detail/kokkos/team.hpp>

namespace viewkit::detail {

/// How many threads will run what the calling thread starts on `exec`.
template <class Exec>
Index concurrency_of(const Exec& exec) {
  return Backend<Exec>::works_alone(exec) ? 1 : exec.concurrency();
}

/// The least memory traffic that is worth waking another CPU thread for.
inline constexpr Index bytes_per_host_thread = 1 << 17;

template <class Exec>
Index host_threads_for(const Exec& exec, Index bytes) {
  if (bytes < 2 * bytes_per_host_thread) return 1;
  return lesser(concurrency_of(exec), bytes / bytes_per_host_thread);
}

/// Waits for this instance alone.
template <class Exec>
void wait_for(const Exec& exec, const char* label) {
  if (!Backend<Exec>::works_alone(exec)) fence(exec, label);
}

/// Only a profiler reads a label, and a short call would notice the allocation of the string.
inline std::string kernel_label(const char* label) {
  return Kokkos::Profiling::profileLibraryLoaded() ? label : "";
}

/// While a profiler is loaded even a single work item is launched, so that the profiler sees it.
template <class Exec>
bool stays_on_calling_thread(const Exec& exec, Index count) {
  return (count <= 1 && Backend<Exec>::is_synchronous &&
          !Kokkos::Profiling::profileLibraryLoaded()) ||
         Backend<Exec>::works_alone(exec);
}

/// Keeps a kernel's arguments out of constant memory. All streams share that memory, and Kokkos
/// fills it with a synchronisation that cannot be captured in a graph.
using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

/// A static schedule: the indices below `count` in equal shares, one for each CPU thread.
struct Shares {
  Index count;
  Index shares;

  template <class Exec>
  static Shares of(const Exec& exec, Index count) {
    return {count, lesser(count, concurrency_of(exec))};
  }

  /// Calls body(i) for the indices of one share.
  template <class Body>
  void run(Index share, const Body& body) const {
    const DefaultEnvironment environment;
    const Index end = begin(share + 1);
    for (Index i = begin(share); i < end; ++i) body(i);
  }

  Index begin(Index share) const {
    return shares == 1 ? count * share : count / shares * share + lesser(share, count % shares);
  }
};

template <class Integer, class Kernel>
struct ForEachInShare {
  Kernel kernel;
  Shares shares;

  void operator()(Integer share) const {
    shares.run(share, [&](Index i) { kernel(static_cast<Integer>(i)); });
  }
};

/// Calls kernel(i) for each i below `count`.
template <class Bounds = Kokkos::LaunchBounds<>, class Integer = Index, class Exec, class Kernel>
void launch_range(const Exec& exec, const char* label, Index count, const Kernel& kernel) {
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Integer>, Bounds, LightWeight>;
  if constexpr (!runs_on_host<Exec>) {
    Kokkos::parallel_for(kernel_label(label), Policy(exec, 0, count), kernel);
  } else if (stays_on_calling_thread(exec, count)) {
    for (Index i = 0; i < count; ++i) kernel(static_cast<Integer>(i));
  } else {
    const Shares all = Shares::of(exec, count);
    Kokkos::parallel_for(kernel_label(label), Policy(exec, 0, all.shares),
                         ForEachInShare<Integer, Kernel>{kernel, all});
  }
}

template <class Kernel>
struct ReduceShare : Kernel {
  Shares shares;

  void operator()(Index share, typename Kernel::value_type& value) const {
    shares.run(share, [&](Index i) { Kernel::operator()(i, value); });
  }
};

/// Calls kernel(i, value) for each i below `count`. `Kernel` is a Reduction. Waits for `exec`.
template <class Exec, class Kernel>
auto reduce_range(const Exec& exec, const char* label, Index count, const Kernel& kernel) {
  using Value = typename Kernel::value_type;
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, LightWeight>;
  // Reducing into a plain variable would fence every instance on older versions of Kokkos.
  using Result = Kokkos::View<Value, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  Value total;
  if constexpr (!runs_on_host<Exec>) {
    Kokkos::parallel_reduce(kernel_label(label), Policy(exec, 0, count), kernel, Result(&total));
  } else if (stays_on_calling_thread(exec, count)) {
    for (Index i = 0; i < count; ++i) kernel(i, total);
    return total;
  } else {
    const Shares all = Shares::of(exec, count);
    Kokkos::parallel_reduce(kernel_label(label), Policy(exec, 0, all.shares),
                            ReduceShare<Kernel>{kernel, all}, Result(&total));
  }
  if (!Backend<Exec>::is_synchronous) fence(exec, label);
  return total;
}

/// Calls kernel(i, sum, is_final) for each i below `count`, as Kokkos::parallel_scan does. That is
/// not used on a host, where Kokkos 4.0 to 4.3 let it race with other threads' kernels.
template <class Exec, class Kernel>
void scan_range(const Exec& exec, const char* label, Index count, const Kernel& kernel) {
  if constexpr (!runs_on_host<Exec>) {
    Kokkos::parallel_scan(kernel_label(label), Range<Exec>(exec, 0, count), kernel);
  } else {
    const Shares all = Shares::of(exec, count);
    std::vector<typename Kernel::value_type> sums(all.shares);
    const auto pass = [&](bool is_final) {
      launch_range(exec, label, all.shares, [&](Index share) {
        auto sum = sums[share];
        all.run(share, [&](Index i) { kernel(i, sum, is_final); });
        sums[share] = sum;
      });
      if (!Backend<Exec>::is_synchronous) fence(exec, label);
    };
    if (all.shares > 1) pass(false);
    typename Kernel::value_type before = 0;
    for (auto& sum : sums) {
      const auto own = std::exchange(sum, before);
      before += own;
    }
    pass(true);
  }
}

/// `count` teams of `threads` threads of `lanes` vector lanes each.
struct Teams {
  Index count;
  int threads;
  int lanes = 1;
};

/// Launch bounds for teams of up to `threads` lanes in all, and an occupancy of `resident` threads
/// on each multiprocessor.
template <int threads, int resident>
using TeamBounds = Kokkos::LaunchBounds<threads, resident / threads>;

template <class Bounds, class Exec>
auto team_policy(const Exec& exec, const Teams& teams) {
  return Kokkos::TeamPolicy<Exec, Bounds, LightWeight>(exec, static_cast<int>(teams.count),
                                                       teams.threads, teams.lanes);
}

struct NoScratch {};

template <class Scratch, class Kernel>
struct HostTeams {
  Kernel kernel;
  Index count;

  void operator()(Index rank) const {
    alignas(Scratch) char scratch[sizeof(Scratch)];
    kernel(HostTeam{rank, count, scratch});
  }
};

/// Calls kernel(team) for each Team<Exec>.
template <class Bounds = Kokkos::LaunchBounds<>, class Scratch = NoScratch, class Exec,
          class Kernel>
void launch_teams(const Exec& exec, const char* label, const Teams& teams, const Kernel& kernel) {
  if constexpr (runs_on_host<Exec>) {
    launch_range(exec, label, teams.count, HostTeams<Scratch, Kernel>{kernel, teams.count});
  } else {
    auto policy = team_policy<Bounds>(exec, teams);
    if constexpr (!std::is_same_v<Scratch, NoScratch>) {
      policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(Scratch) + alignof(Scratch)));
    }
    Kokkos::parallel_for(kernel_label(label), policy, kernel);
  }
}

}  // namespace viewkit::detail
