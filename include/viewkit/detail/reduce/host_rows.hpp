// batched_dot on a CPU: threads share out the rows or, where those are few, the columns.
#pragma once

#include <cstring>
#include <string>

#include <viewkit/detail/reduce/flat.hpp>

namespace viewkit::detail::reduce {

/// Rows that are read together: enough to use whole cache lines of a column-major matrix.
inline constexpr Index band_rows = 16;

template <class Sum>
struct BandSums {
  Sum rows[band_rows];

  KOKKOS_INLINE_FUNCTION void join(const BandSums& other) {
    for (Index i = 0; i < band_rows; ++i) rows[i].join(other.rows[i]);
  }
};

template <class T>
bool is_column_major(const Matrix<const T>& matrix) {
  return matrix.rows > 1 && matrix.columns > 1 && matrix.row_stride < matrix.column_stride;
}

/// Up to band_rows rows, as a job for flat.hpp whose elements are the columns.
template <class Sum, class T>
struct BandJob : MemberJoin {
  using Value = BandSums<Sum>;
  static constexpr Index tile_columns = 1024 / sizeof(T);

  Matrix<const T> xs;
  Matrix<const T> ys;

  Index runs() const { return 1; }
  Index length() const { return xs.columns; }
  Index bytes() const { return 2 * xs.rows * xs.columns * Index{sizeof(T)}; }
  KOKKOS_INLINE_FUNCTION void finish(const Value&) const {}

  void add_range(Value& sums, Index, Index first, Index count) const {
    const Index step = is_column_major(xs) || is_column_major(ys) ? tile_columns : count;
    for (Index j = first; j < first + count; j += step) {
      alignas(64) RealOf<T> x_tile[band_rows * tile_columns * reals_in<T>];
      alignas(64) RealOf<T> y_tile[band_rows * tile_columns * reals_in<T>];
      const Index width = lesser(step, first + count - j);
      const Matrix<const T> x = by_rows(xs.block(0, j, xs.rows, width), x_tile);
      const Matrix<const T> y = by_rows(ys.block(0, j, ys.rows, width), y_tile);
      for (Index i = 0; i < xs.rows; ++i) add_products(sums.rows[i], x.row(i), y.row(i));
    }
  }

 private:
  /// `block`, transposed into `tile` if it is column-major.
  static Matrix<const T> by_rows(const Matrix<const T>& block, RealOf<T>* tile) {
    if (!is_column_major(block)) return block;
    for (Index j = 0; j < block.columns; ++j) {
      for (Index i = 0; i < block.rows; ++i) {
        std::memcpy(static_cast<void*>(tile + (i * tile_columns + j) * reals_in<T>), &block(i, j),
                    sizeof(T));
      }
    }
    return {reinterpret_cast<const T*>(tile), block.rows, block.columns, tile_columns, 1};
  }
};

template <class Exec, class Sum, class T, class Out>
struct Bands {
  Matrix<const T> xs;
  Matrix<const T> ys;
  Vector<Out> out;

  /// Stores the sums that `reduce` gives for each band of the rows from `begin` to `end`.
  template <class Reduce>
  void for_each(Index begin, Index end, const Reduce& reduce) const {
    for (Index first = begin; first < end; first += band_rows) {
      const Index rows = lesser(band_rows, end - first);
      const BandSums<Sum> sums = reduce(BandJob<Sum, T>{
          {}, xs.block(first, 0, rows, xs.columns), ys.block(first, 0, rows, ys.columns)});
      for (Index i = 0; i < rows; ++i) out[first + i] = value_of<Out>(sums.rows[i]);
    }
  }

  /// A team is one thread, whose only lane takes all the columns.
  void operator()(const Team<Exec>& team) const {
    const Index begin = piece_begin(out.size, team.league_rank(), team.league_size());
    const Index end = piece_begin(out.size, team.league_rank() + 1, team.league_size());
    for_each(begin, end, [&](const BandJob<Sum, T>& job) {
      return reduce_over<BandSums<Sum>>(
          Kokkos::ThreadVectorRange(team, 1),
          [&](int, BandSums<Sum>& sums) { job.add_range(sums, 0, 0, job.length()); });
    });
  }
};

template <class Sum, class Exec, class T, class Out>
void host_row_dots(const Exec& exec, const Matrix<const T>& xs, const Matrix<const T>& ys,
                   const Vector<Out>& out) {
  static const std::string label = "viewkit::batched_dot";
  cpu::prepare_sums();
  const Bands<Exec, Sum, T, Out> bands{xs, ys, out};
  const Index threads = host_threads_for(exec, xs.rows * (2 * xs.columns + 1) * Index{sizeof(T)});
  if (threads > 1 && xs.rows < threads * band_rows) {
    bands.for_each(0, out.size, [&](const auto& job) { return reduce_job(exec, label, job); });
  } else {
    Kokkos::parallel_for(label, team_policy<Kokkos::TeamPolicy<Exec>>(exec, threads, 1, 1), bands);
  }
}

}  // namespace viewkit::detail::reduce
