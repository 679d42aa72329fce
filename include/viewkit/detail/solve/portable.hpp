// Batches in plain Kokkos. A crew copies each problem into its own slot of workspace, whatever the
// layout, and works there.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/backend/crew.hpp>
#include <viewkit/detail/solve/batch.hpp>
#include <viewkit/detail/solve/cholesky.hpp>
#include <viewkit/detail/solve/least_squares.hpp>
#include <viewkit/detail/solve/team_lu.hpp>

namespace viewkit::detail::solve {

template <class T>
struct Slot {
  Matrix<T> a;
  Matrix<T> b;
  Matrix<T> x;
  Vector<int> pivots;

  /// Rows that lie a large power of two apart would compete for a few sets of a cache.
  KOKKOS_FORCEINLINE_FUNCTION static Index pitch(Index n) { return n % 32 == 0 ? n + 8 : n; }

  static Index entries(const Batch<T>& batch) {
    const Index x_rows = batch.method == Method::least_squares ? batch.n() : 0;
    return batch.m() * pitch(batch.n()) + (batch.m() + x_rows) * pitch(batch.right_sides()) +
           batch.n();
  }

  /// Its entries lie `stride` apart.
  KOKKOS_FORCEINLINE_FUNCTION Slot(const Batch<T>& batch, T* data, Index stride) {
    const auto take = [&](Index rows, Index columns) {
      const Index row_stride = pitch(columns) * stride;
      data += rows * row_stride;
      return Matrix<T>{data - rows * row_stride, rows, columns, row_stride, stride};
    };
    a = take(batch.m(), batch.n());
    b = take(batch.m(), batch.right_sides());
    x = batch.method == Method::least_squares ? take(batch.n(), batch.right_sides()) : b;
    pivots = {reinterpret_cast<int*>(data), batch.n(), stride * Index{sizeof(T) / sizeof(int)}};
  }
};

template <class Crew, class T>
KOKKOS_FORCEINLINE_FUNCTION void copy_entries(const Crew& crew, const Matrix<T>& from,
                                              const Matrix<T>& to, bool is_lower = false) {
  for_each_entry(crew, to, [&](Index i, Index j) {
    if (!is_lower || j <= i) to(i, j) = from(i, j);
  });
}

template <class Crew, class T>
KOKKOS_FORCEINLINE_FUNCTION void run_problem(const Crew& crew, const Batch<T>& batch, Index number,
                                             const Slot<T>& slot) {
  const Job job = batch.job;
  const Matrix<int> pivots{slot.pivots.data, batch.n(), 1, slot.pivots.stride, 0};
  copy_entries(crew, batch.a[number], slot.a, batch.is_lower());
  if (job == Job::substitute && batch.has_pivots())
    copy_entries(crew, batch.pivots[number], pivots);
  for_each_entry(crew, slot.b, [&](Index i, Index j) {
    slot.b(i, j) = job == Job::invert ? T(i == j) : batch.b[number](i, j);
  });

  int status = 0;
  if (batch.method == Method::lu) {
    if (job != Job::substitute) status = factor_lu(crew, slot.a, slot.pivots);
    if (job != Job::factor) lu_solve(crew, slot.a, slot.pivots, slot.b);
  } else if (batch.method == Method::least_squares) {
    status = least_squares(crew, slot.a, slot.b, slot.x, batch.rcond);
  } else if (job == Job::factor) {
    status = cholesky(crew, slot.a);
  } else {
    cholesky_solve(crew, slot.a, slot.b);
  }

  if (job != Job::substitute) crew.once([&] { batch.status[number](0, 0) = status; });
  if (job == Job::factor) {
    copy_entries(crew, slot.a, batch.a[number], batch.is_lower());
    if (batch.has_pivots()) copy_entries(crew, pivots, batch.pivots[number]);
  } else {
    copy_entries(crew, slot.x, batch.x[number]);
  }
}

/// A whole batch on the calling thread of a host.
template <class T>
void run_alone(const Batch<T>& batch, void* workspace) {
  const Slot<T> slot(batch, static_cast<T*>(workspace), 1);
  for (Index number = 0; number < batch.count; ++number)
    run_problem(SoloFor<T>(), batch, number, slot);
}

/// Each of `slots` crews takes problems that lie so far apart.
template <class Exec, class T>
struct CrewKernel {
  Batch<T> batch;
  T* workspace;
  Index slots;
  Index slot_entries;

  /// The slots of single threads are interleaved, so that a warp's accesses adjoin.
  KOKKOS_INLINE_FUNCTION void operator()(Index thread) const {
    const Slot<T> slot(batch, workspace + thread, slots);
    for (Index number = thread; number < batch.count; number += slots)
      run_problem(Solo<1>(), batch, number, slot);
  }

  KOKKOS_INLINE_FUNCTION void operator()(const Team<Exec>& team) const {
    const Slot<T> slot(batch, workspace + team.league_rank() * slot_entries, 1);
    for (Index number = team.league_rank(); number < batch.count; number += slots)
      run_problem(whole_team(team), batch, number, slot);
  }
};

/// Without `has_solo_kernel`, even the smallest problems go to teams.
template <bool has_solo_kernel, class Exec, class T>
void run_on_device(const Exec& exec, const char* label, const Batch<T>& batch) {
  constexpr int threads = PortableTuning::team_threads, lanes = Backend<Exec>::warp_size;
  const Index entries = greater<Index>(Slot<T>::entries(batch), 1);
  const bool is_solo = has_solo_kernel && entries <= PortableTuning::most_solo_entries;
  const Index fitting = PortableTuning::workspace_bytes / (entries * Index{sizeof(T)});
  const Index running = exec.concurrency() / (is_solo ? 1 : threads);
  const Index slots = greater<Index>(lesser(lesser(batch.count, fitting), running), 1);

  const Workspace<Exec> workspace(exec, slots * entries * sizeof(T));
  const CrewKernel<Exec, T> kernel{batch, workspace.template data<T>(), slots, entries};
  using Bounds = Kokkos::LaunchBounds<threads, 2>;
  if constexpr (has_solo_kernel) {
    if (is_solo) return launch_range<Bounds>(exec, label, slots, kernel);
  }
  launch_teams<Bounds>(exec, label, {slots, greater(threads / lanes, 1), lanes}, kernel);
}

}  // namespace viewkit::detail::solve
