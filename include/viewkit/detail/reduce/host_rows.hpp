// batched_dot on a CPU: threads share out the rows or, where those are few, the columns.
#pragma once

#include <cstring>

#include <viewkit/detail/reduce/flat.hpp>

namespace viewkit::detail::reduce {

template <class Sum, Index height>
struct BandSums {
  Sum rows[height];

  KOKKOS_INLINE_FUNCTION void join(const BandSums& other) {
    for (Index i = 0; i < height; ++i) rows[i].join(other.rows[i]);
  }
};

template <class T>
bool is_column_major(const Matrix<const T>& matrix) {
  return matrix.rows > 1 && matrix.columns > 1 && matrix.row_stride < matrix.column_stride;
}

/// Up to `rows` rows, as a job for flat.hpp whose elements are the columns.
template <class Sum, class T, Index rows>
struct Band : MemberJoin {
  static constexpr Index height = rows;
  using Value = BandSums<Sum, height>;

  Matrix<const T> xs;
  Matrix<const T> ys;

  Index runs() const { return 1; }
  Index length() const { return xs.columns; }
  Index bytes() const { return 2 * xs.rows * xs.columns * Index{sizeof(T)}; }
};

/// Gives each row to the SIMD kernels. Sixteen use whole cache lines of a column-major matrix.
template <class Sum, class T>
struct AlongRows : Band<Sum, T, 16> {
  using Base = Band<Sum, T, 16>;
  using Base::height, Base::xs, Base::ys;
  static constexpr Index tile_columns = 1024 / sizeof(T);

  void add_range(typename Base::Value& sums, Index, Index first, Index count) const {
    const Index step = is_column_major(xs) || is_column_major(ys) ? tile_columns : count;
    for (Index j = first; j < first + count; j += step) {
      alignas(64) RealOf<T> x_tile[height * tile_columns * reals_in<T>];
      alignas(64) RealOf<T> y_tile[height * tile_columns * reals_in<T>];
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

/// Runs down a few columns at a time, for column-major matrices and sums that are cheap to add to.
template <class Sum, class T>
struct DownColumns : Band<Sum, T, 512> {
  void add_range(typename DownColumns::Value& sums, Index, Index first, Index count) const {
    Index j = first;
    for (; j + 4 <= first + count; j += 4) add_columns<4>(sums.rows, j);
    for (; j < first + count; ++j) add_columns<1>(sums.rows, j);
  }

 private:
  template <int columns>
  void add_columns(Sum* __restrict__ sums, Index j) const {
    const Matrix<const T> x = this->xs, y = this->ys;
    for (Index i = 0; i < x.rows; ++i) {
      ProductTerm<Sum, T> terms[columns];
      for (int k = 0; k < columns; ++k) terms[k] = product_term<Sum>(x(i, j + k), y(i, j + k));
      sums[i].add(terms);
    }
  }
};

template <class Job, class T, class Out>
struct Bands {
  using Sums = typename Job::Value;

  Matrix<const T> xs;
  Matrix<const T> ys;
  Vector<Out> out;
  Index pieces;

  /// Stores the sums that `reduce` gives for each band of the rows from `begin` to `end`.
  template <class Reduce>
  void for_each(Index begin, Index end, const Reduce& reduce) const {
    for (Index first = begin; first < end; first += Job::height) {
      const Index rows = lesser(Job::height, end - first);
      const Sums sums = reduce(
          Job{{{}, xs.block(first, 0, rows, xs.columns), ys.block(first, 0, rows, ys.columns)}});
      for (Index i = 0; i < rows; ++i) out[first + i] = value_of<Out>(sums.rows[i]);
    }
  }

  /// One thread takes all the columns of a piece's rows.
  void operator()(Index piece) const {
    for_each(piece_begin(out.size, piece, pieces), piece_begin(out.size, piece + 1, pieces),
             [&](const Job& job) {
               Sums sums;
               job.add_range(sums, 0, 0, job.length());
               return sums;
             });
  }
};

template <class Job, class Exec, class T, class Out>
void launch_bands(const Exec& exec, const Matrix<const T>& xs, const Matrix<const T>& ys,
                  const Vector<Out>& out) {
  constexpr const char* label = "viewkit::batched_dot";

  const Index threads = host_threads_for(exec, xs.rows * (2 * xs.columns + 1) * Index{sizeof(T)});
  const Bands<Job, T, Out> bands{xs, ys, out, threads};
  if (threads > 1 && xs.rows < threads * Job::height && xs.columns > Job::height) {
    bands.for_each(0, out.size, [&](const Job& job) { return reduce_job(exec, label, job); });
  } else {
    launch_range(exec, label, threads, bands);
  }
}

template <class Sum, class Exec, class T, class Out>
void host_row_dots(const Exec& exec, const Matrix<const T>& xs, const Matrix<const T>& ys,
                   const Vector<Out>& out) {
  if constexpr (std::is_same_v<Sum, FastSumOf<SummedAs<T, Out>>>) {
    if (is_column_major(xs) && is_column_major(ys)) {
      return launch_bands<DownColumns<Sum, T>>(exec, xs, ys, out);
    }
  }
  launch_bands<AlongRows<Sum, T>>(exec, xs, ys, out);
}

}  // namespace viewkit::detail::reduce
