// A batch of systems, as many at a time as a vector has lanes.
#pragma once

#include <viewkit/detail/solve/cpu_solves.hpp>

#include "cpu/solve/pack.hpp"
#include "cpu/solve/prefetching_solo.hpp"

namespace viewkit::detail::cpu {

template <class Simd, int tile_width>
class LaneSolver {
 public:
  using Real = typename Simd::Real;
  using Batch = solve::Batch<Real>;

  static void run(const Batch& batch, void* workspace) {
    const LaneSolver solver(batch.n(), static_cast<Number*>(workspace));
    for (Index first = 0; first < batch.count; first += Simd::lanes)
      solver.run_group(batch.part(first, Simd::lanes));
  }

 private:
  using Number = Across<Simd>;
  using Integers = typename Number::Integers;
  using Crew = PrefetchingSolo<Simd, tile_width>;
  using Job = solve::Job;
  static constexpr Index most_columns = solve::CpuTuning::lane_columns;

  LaneSolver(Index n, Number* workspace) : n_(n), workspace_(workspace) {}

  // An odd pitch spreads a column over all sets of a cache.
  VIEWKIT_INLINE Matrix<Number> a() const { return {workspace_, n_, n_, n_ | 1, 1}; }
  VIEWKIT_INLINE Vector<Integers> pivots() const {
    return {reinterpret_cast<Integers*>(workspace_ + n_ * (n_ + 1)), n_, 1};
  }
  VIEWKIT_INLINE Matrix<Number> b(Index columns) const {
    return {workspace_ + n_ * (n_ + 2), n_, columns, columns, 1};
  }

  void run_group(const Batch& group) const {
    pack_lanes(group.a, group.count, a(), group.is_lower());
    const Crew crew(group);
    if (group.job != Job::substitute) {
      const Integers status = group.method == solve::Method::lu ? lu(crew) : cholesky(crew);
      for (Index lane = 0; lane < group.count; ++lane) group.status[lane](0, 0) = status[lane];
    } else if (group.has_pivots()) {
      for (Index k = 0; k < n_; ++k) {
        pivots()[k] = Integers{};
        for (Index lane = 0; lane < group.count; ++lane)
          pivots()[k][lane] = group.pivots[lane](k, 0);
      }
    }

    if (group.job == Job::factor) {
      unpack_lanes(a(), group.a, group.count, group.is_lower());
      for (Index k = 0; group.has_pivots() && k < n_; ++k) {
        for (Index lane = 0; lane < group.count; ++lane)
          group.pivots[lane](k, 0) = pivots()[k][lane];
      }
    }
    for (Index first = 0; first < group.right_sides(); first += most_columns)
      solve_columns(crew, group, first, lesser(most_columns, group.right_sides() - first));
  }

  [[gnu::noinline]] Integers lu(const Crew& crew) const { return solve::lu(crew, a(), pivots()); }
  [[gnu::noinline]] Integers cholesky(const Crew& crew) const {
    return solve::cholesky<Integers>(crew, a());
  }

  [[gnu::noinline]] void solve_columns(const Crew& crew, const Batch& group, Index first,
                                       Index count) const {
    const Matrix<Number> x = b(count);
    if (group.job == Job::invert) {
      solve::for_each_entry(crew, x,
                            [&](Index i, Index j) { x(i, j) = Number::all(i == first + j); });
    } else {
      pack_lanes(group.b.columns(first, count), group.count, x);
    }
    if (group.method == solve::Method::lu) {
      solve::lu_solve(crew, a(), pivots(), x);
    } else {
      solve::cholesky_solve<Integers>(crew, a(), x);
    }
    unpack_lanes(x, group.x.columns(first, count), group.count);
  }

  Index n_;
  Number* workspace_;
};

}  // namespace viewkit::detail::cpu
