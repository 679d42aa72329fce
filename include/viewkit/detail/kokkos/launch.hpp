// How every portable kernel is started.
//
// A thread that must not start kernels, such as one inside a parallel region, does all the work
// itself. So does any thread with a single piece of work: waking the others takes longer.
#pragma once

#include <string>

#include <viewkit/detail/kokkos/team.hpp>

namespace viewkit::detail {

/// How many threads will run what the calling thread starts on `exec`.
template <class Exec>
Index concurrency_of(const Exec& exec) {
  return Backend<Exec>::works_alone(exec) ? 1 : exec.concurrency();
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

/// A profiler gets to see even a single piece of work.
template <class Exec>
bool stays_on_calling_thread(const Exec& exec, Index count) {
  return (count <= 1 && Backend<Exec>::is_synchronous &&
          !Kokkos::Profiling::profileLibraryLoaded()) ||
         Backend<Exec>::works_alone(exec);
}

/// Keeps a kernel's arguments out of the constant memory that all streams share, and which Kokkos
/// fills with a wait that no graph can hold.
using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

/// Calls kernel(i) for each i below `count`.
template <class Bounds = Kokkos::LaunchBounds<>, class Integer = Index, class Exec, class Kernel>
void launch_range(const Exec& exec, const char* label, Index count, const Kernel& kernel) {
  if constexpr (runs_on_host<Exec>) {
    if (stays_on_calling_thread(exec, count)) {
      for (Index i = 0; i < count; ++i) kernel(static_cast<Integer>(i));
      return;
    }
  }
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Integer>, Bounds, LightWeight>;
  Kokkos::parallel_for(kernel_label(label), Policy(exec, 0, count), kernel);
}

/// Calls kernel(i, value) for each i below `count`. `Kernel` is a Reduction. Waits for `exec`.
template <class Exec, class Kernel>
auto reduce_range(const Exec& exec, const char* label, Index count, const Kernel& kernel) {
  using Value = typename Kernel::value_type;
  Value total;
  if constexpr (runs_on_host<Exec>) {
    if (stays_on_calling_thread(exec, count)) {
      for (Index i = 0; i < count; ++i) kernel(i, total);
      return total;
    }
  }
  // Reducing into a plain variable would fence every instance on older versions of Kokkos.
  const Kokkos::View<Value, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>> to(&total);
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, LightWeight>;
  Kokkos::parallel_reduce(kernel_label(label), Policy(exec, 0, count), kernel, to);
  if (!Backend<Exec>::is_synchronous) fence(exec, label);
  return total;
}

/// Calls kernel(i, sum, is_final) for each i below `count`, as Kokkos::parallel_scan does.
template <class Exec, class Kernel>
void scan_range(const Exec& exec, const char* label, Index count, const Kernel& kernel) {
  if (stays_on_calling_thread(exec, count)) {
    typename Kernel::value_type sum = 0;
    for (Index i = 0; i < count; ++i) kernel(i, sum, true);
  } else {
    Kokkos::parallel_scan(kernel_label(label), Range<Exec>(exec, 0, count), kernel);
  }
}

/// `count` teams of `threads` threads of `lanes` vector lanes each.
struct Teams {
  Index count;
  int threads;
  int lanes = 1;
};

/// Teams of up to `threads` lanes in all, compiled so that `resident` fit a multiprocessor.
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
