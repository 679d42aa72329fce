// LU and Cholesky with a SIMD lane for each matrix. They prefetch the next matrices during the
// arithmetic, and take B a few columns at a time.
#pragma once

#include <viewkit/detail/solve/systems.hpp>

#include "cpu/solve/lane_stage.hpp"
#include "cpu/solve/prefetching_thread.hpp"

namespace viewkit::detail::cpu {

template <class Simd, int tile_width, class T>
class LaneSolver {
 public:
  using Batch = solve::Batch<solve::Systems<T>>;

  static void run(const Batch& batch, const solve::BatchRange& range, void* workspace) {
    const LaneSolver solver(batch, static_cast<Number*>(workspace));
    for_each_group<Simd>(range, [&](const solve::BatchRange& group) { solver.run_group(group); });
  }

 private:
  using Number = LaneNumber<Simd, T>;
  using Integers = typename LaneVector<Simd>::Integers;
  using Crew = PrefetchingThread<Simd, tile_width, T>;
  using Job = solve::Job;
  static constexpr Index most_columns = solve::CpuTuning::lane_columns;

  LaneSolver(const Batch& batch, Number* workspace)
      : batch_(batch),
        n_(batch.at[0].rows),
        is_lu_(batch.algorithm.method == solve::Method::lu),
        workspace_(workspace) {}

  // An odd pitch avoids cache conflict misses along a column.
  VIEWKIT_INLINE Matrix<Number> a() const { return {workspace_, n_, n_, n_ | 1, 1}; }
  VIEWKIT_INLINE Matrix<Integers> pivots() const {
    return {reinterpret_cast<Integers*>(workspace_ + n_ * (n_ + 1)), n_, 1, 1, 1};
  }
  VIEWKIT_INLINE Matrix<Number> b(Index columns) const {
    return {workspace_ + n_ * (n_ + 2), n_, columns, columns, 1};
  }
  template <class Element>
  VIEWKIT_INLINE solve::StridedBatch<Element> given(const solve::Operand& operand,
                                                    const solve::BatchRange& group) const {
    return operand.run<Element>(batch_.shape, group.run).from(group.first);
  }

  void run_group(const solve::BatchRange& group) const {
    const auto& [as, bs, rows, unused] = batch_.at;
    const solve::StridedBatch<T> matrices = given<T>(as, group);
    pack_lanes<Simd>(matrices, group.count, a(), !is_lu_);
    if (rows.is_read) pack_lanes<Simd>(given<int>(rows, group), group.count, pivots());
    const Crew crew(matrices, is_lu_);
    if (batch_.algorithm.job != Job::substitute) {
      Integers status = is_lu_ ? lu(crew) : cholesky(crew);
      unpack_lanes<Simd>(Matrix<Integers>{&status, 1, 1, 1, 1}, given<int>(batch_.status, group),
                         group.count);
    }
    if (as.is_written) unpack_lanes<Simd>(a(), matrices, group.count, !is_lu_);
    if (rows.is_written) unpack_lanes<Simd>(pivots(), given<int>(rows, group), group.count);
    for (Index first = 0; first < bs.columns; first += most_columns) {
      solve_columns(crew,
                    given<T>(bs, group).columns(first, lesser(most_columns, bs.columns - first)),
                    group.count, first);
    }
  }

  [[gnu::noinline]] Integers lu(const Crew& crew) const {
    return solve::lu(crew, a(), solve::pivots_in(pivots()));
  }
  [[gnu::noinline]] Integers cholesky(const Crew& crew) const {
    return solve::cholesky<Integers>(crew, a());
  }

  [[gnu::noinline]] void solve_columns(const Crew& crew, const solve::StridedBatch<T>& columns,
                                       Index count, Index first) const {
    const Matrix<Number> x = b(columns.first.columns);
    if (batch_.algorithm.job == Job::invert) {
      solve::for_each_entry(crew, x, [&](Index i, Index j) { x(i, j) = Number(i == first + j); });
    } else {
      pack_lanes<Simd>(columns, count, x);
    }
    if (is_lu_) {
      solve::lu_solve(crew, a(), solve::pivots_in(pivots()), x);
    } else {
      solve::cholesky_solve<Integers>(crew, a(), x);
    }
    unpack_lanes<Simd>(x, columns, count);
  }

  const Batch& batch_;
  Index n_;
  bool is_lu_;
  Number* workspace_;
};

}  // namespace viewkit::detail::cpu
