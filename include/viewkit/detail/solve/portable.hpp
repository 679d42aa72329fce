// Batches in plain Kokkos. A crew copies each problem into its own slot of workspace, whatever the
// layout, and works there.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/backend/crew.hpp>
#include <viewkit/detail/solve/batch.hpp>
#include <viewkit/detail/solve/entries.hpp>

namespace viewkit::detail::solve {

/// A stage of Elements for one problem. The cells of its slot lie `stride` apart.
template <class Crew, class T>
struct SlotStage {
  const Crew& crew;
  const Operands& batch;
  const Slot& slot;
  T* cells;
  Index stride;
  Index run;
  Index problem;

  template <class Element>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<Element> matrix(int number) const {
    const Index apart = stride * Index{sizeof(T)} / Index{sizeof(Element)};
    return {reinterpret_cast<Element*>(cells + slot.offsets[number] * stride),
            batch.at[number].rows, batch.at[number].columns, slot.pitches[number] * apart, apart};
  }
  template <class Element>
  KOKKOS_FORCEINLINE_FUNCTION void load(int number) const {
    if (batch.at[number].is_read) copy(number, given<Element>(number), matrix<Element>(number));
  }
  template <class Element>
  KOKKOS_FORCEINLINE_FUNCTION void store(int number) const {
    if (batch.at[number].is_written) copy(number, matrix<Element>(number), given<Element>(number));
  }
  template <class Work>
  KOKKOS_FORCEINLINE_FUNCTION void work(const Work& solve) const {
    const int status = solve();
    if (batch.status.data)
      crew.once([&] { batch.status.run<int>(batch.shape, run)[problem](0, 0) = status; });
  }

 private:
  template <class Element>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<Element> given(int number) const {
    return batch.at[number].template run<Element>(batch.shape, run)[problem];
  }
  template <class Element>
  KOKKOS_FORCEINLINE_FUNCTION void copy(int number, const Matrix<Element>& from,
                                        const Matrix<Element>& to) const {
    const bool is_lower = batch.at[number].is_lower;
    for_each_entry(crew, to, [&](Index i, Index j) {
      if (!is_lower || j <= i) to(i, j) = canonical(from(i, j));
    });
  }
};

template <class Crew, class Algorithm, class T>
KOKKOS_FORCEINLINE_FUNCTION void run_problem(const Crew& crew, const Batch<Algorithm>& batch,
                                             const Slot& slot, T* cells, Index stride, Index run,
                                             Index problem) {
  Algorithm::stage(SlotStage<Crew, T>{crew, batch, slot, cells, stride, run, problem},
                   [&](const auto&... matrices) VIEWKIT_INLINED {
                     return batch.algorithm.run(crew_for<T>(crew), matrices...);
                   });
}

/// On the calling thread of a host.
template <class Algorithm, class T = typename Algorithm::Scalar>
void run_alone(const Batch<Algorithm>& batch, const Stretch& stretch, void* workspace) {
  const Slot slot(batch, /*has_lanes=*/false);
  for (Index problem = stretch.first; problem < stretch.first + stretch.count; ++problem)
    run_problem(SoloFor<T>(), batch, slot, static_cast<T*>(workspace), 1, stretch.run, problem);
}

/// Each of `slots` crews takes problems that lie so far apart.
template <class Exec, class Algorithm, class T = typename Algorithm::Scalar>
struct CrewKernel {
  Batch<Algorithm> batch;
  Slot slot;
  T* workspace;
  Index slots;

  /// The slots of single threads are interleaved, so that a warp's accesses adjoin.
  KOKKOS_INLINE_FUNCTION void operator()(Index thread) const {
    take_turns(Solo<1>(), thread, workspace + thread, slots);
  }
  KOKKOS_INLINE_FUNCTION void operator()(const Team<Exec>& team) const {
    take_turns(whole_team(team), team.league_rank(), workspace + team.league_rank() * slot.cells,
               1);
  }

  template <class Crew>
  KOKKOS_FORCEINLINE_FUNCTION void take_turns(const Crew& crew, Index first, T* cells,
                                              Index stride) const {
    const Index length = batch.shape.run_length(), count = batch.shape.count();
    for (Index number = first; number < count; number += slots) {
      run_problem(crew, batch, slot, cells, stride, number / length, number % length);
      crew.sync();
    }
  }
};

/// Without `has_solo_kernel`, even the smallest problems go to teams.
template <bool has_solo_kernel, class Exec, class Algorithm, class T = typename Algorithm::Scalar>
void run_on_device(const Exec& exec, const char* label, const Batch<Algorithm>& batch) {
  constexpr int threads = PortableTuning::team_threads, lanes = Backend<Exec>::warp_size;
  const Slot slot(batch, /*has_lanes=*/false);
  const Index cells = greater<Index>(slot.cells, 1);
  const bool is_solo = has_solo_kernel && cells <= PortableTuning::most_solo_entries;
  const Index fitting = PortableTuning::workspace_bytes / (cells * Index{sizeof(T)});
  const Index running = exec.concurrency() / (is_solo ? 1 : threads);
  const Index slots = greater<Index>(lesser(lesser(batch.shape.count(), fitting), running), 1);

  const Workspace<Exec> workspace(exec, slots * cells * sizeof(T));
  const CrewKernel<Exec, Algorithm> kernel{batch, slot, workspace.template data<T>(), slots};
  using Bounds = Kokkos::LaunchBounds<threads, 2>;
  if constexpr (has_solo_kernel) {
    if (is_solo) return launch_range<Bounds>(exec, label, slots, kernel);
  }
  launch_teams<Bounds>(exec, label, {slots, greater(threads / lanes, 1), lanes}, kernel);
}

}  // namespace viewkit::detail::solve
