// A block loads its problems into shared memory, has a group of threads work on each, and stores
// what the job asks for. So a layout matters to the copies alone.
#pragma once

#include <viewkit/detail/solve/least_squares.hpp>

#include "cuda/solve/relayout.cuh"
#include "cuda/solve/row_worker.cuh"
#include "cuda/solve/solver.hpp"
#include "cuda/solve/warp_crew.cuh"

namespace viewkit::detail::cuda {

/// Where a thread stands in a batch.
struct Seat {
  Index first;   ///< The block's first problem.
  int problems;  ///< Those of the block that exist.
  int problem;   ///< Within the block.
  int rank;      ///< Within its group.

  __device__ __forceinline__ Seat(Index count, const Shelves& shelves, int lanes)
      : first(Index{blockIdx.x} * shelves.problems),
        problems(static_cast<int>(lesser<Index>(shelves.problems, count - first))) {
    const unsigned group = lanes == 0 ? shelves.group : lanes;
    problem = threadIdx.x / group;
    rank = threadIdx.x % group;
  }

  /// As many columns as the shelf takes, from j on.
  template <class T>
  __device__ __forceinline__ Cargo<T> cargo(const Shelf& shelf, const solve::Stack<T>& stack,
                                            int j = 0, bool is_lower = false) const {
    return {shelf, &stack[first](0, j), problems,
            is_lower ? 0 : static_cast<int>(stack.first.columns) - 1 - j};
  }

  __device__ __forceinline__ void report(const solve::Stack<int>& status, int value) const {
    if (rank == 0 && problem < problems) status[first + problem](0, 0) = value;
  }
};

/// Where shared memory admits few threads, they may have twice the registers, or all there are.
template <class T, int lanes>
inline constexpr int least_blocks =
    lanes == 1 || is_complex<T> || (lanes == 0 && sizeof(T) > 4) ? 1 : 2;

#define VIEWKIT_BOUNDS_FOR(lanes) \
  __launch_bounds__(lanes == 1 ? most_solo_threads : most_group_threads, (least_blocks<T, lanes>))

/// A Worker has factor(a, pivots) and substitute(a, pivots, b). Past the end of the batch it works
/// on whatever shared memory holds.
template <class T, solve::Method method, class Worker>
__global__ VIEWKIT_BOUNDS_FOR(Worker::lanes) void square_kernel(
    const __grid_constant__ solve::Batch<T> batch, const __grid_constant__ Shelves shelves) {
  using solve::Job;
  constexpr bool is_lu = method == solve::Method::lu;
  const Seat seat(batch.count, shelves, Worker::lanes);
  const Worker worker(shelves, seat.problem, seat.rank);
  const SharedMatrix<T> a = matrix_on<T>(shelves.a, seat.problem);
  const Vector<int> pivots{matrix_on<int>(shelves.pivots, seat.problem).data, a.rows, 1};
  const bool reads_b = batch.job == Job::solve || batch.job == Job::substitute;

  seat.cargo(shelves.a, batch.a, 0, !is_lu).load();
  if (is_lu && batch.job == Job::substitute) seat.cargo(shelves.pivots, batch.pivots).load();
  if (reads_b) seat.cargo(shelves.b, batch.b).load();
  await_copies<0>();
  if (batch.job != Job::substitute) seat.report(batch.status, worker.factor(a, pivots));

  if (batch.job == Job::factor) {
    __syncthreads();
    seat.cargo(shelves.a, batch.a, 0, !is_lu).store();
    if (is_lu) seat.cargo(shelves.pivots, batch.pivots).store();
    return;
  }

  const auto columns = static_cast<int>(batch.right_sides());
  SharedMatrix<T> b = matrix_on<T>(shelves.b, seat.problem);
#pragma unroll 1
  for (int first = 0; first < columns; first += shelves.b.columns) {
    b.columns = lesser(b.columns, columns - first);
    if (first > 0) __syncthreads();
    if (!reads_b) {
      for (int j = seat.rank; j < b.columns; j += shelves.group) {
        for (int i = 0; i < b.rows; ++i) b(i, j) = T(i == first + j);
      }
    } else if (first > 0) {
      seat.cargo(shelves.b, batch.b, first).load();
    }
    await_copies<0>();
    worker.substitute(a, pivots, b);
    __syncthreads();
    seat.cargo(shelves.x, batch.x, first).store();
  }
}

/// With one lane or a warp for each problem.
template <class T, int lanes>
__global__ VIEWKIT_BOUNDS_FOR(lanes) void least_squares_kernel(
    const __grid_constant__ solve::Batch<T> batch, const __grid_constant__ Shelves shelves) {
  const Seat seat(batch.count, shelves, lanes);
  seat.cargo(shelves.a, batch.a).load();
  seat.cargo(shelves.b, batch.b).load();
  await_copies<0>();

  const auto run = [&](const auto& crew) {
    seat.report(batch.status,
                solve::least_squares(crew, matrix_on<T>(shelves.a, seat.problem),
                                     matrix_on<T>(shelves.b, seat.problem),
                                     matrix_on<T>(shelves.x, seat.problem), batch.rcond));
  };
  if (seat.problem < seat.problems) {
    if constexpr (lanes == 1) {
      run(solve::SoloFor<T>());
    } else {
      run(WarpCrew(lanes));
    }
  }
  __syncthreads();
  seat.cargo(shelves.x, batch.x).store();
}

/// A type's table. One thread holds an LU factorisation in registers at each of these sides.
template <class T, int... sides>
const SolveTable& solve_table_for() {
  using solve::Method;
  constexpr Method lu = Method::lu, cholesky = Method::cholesky;
  const auto row = [](Method method, int lanes, int side, auto* kernel) {
    return SolveKernel{method, lanes, side, reinterpret_cast<const void*>(kernel)};
  };
  static const auto* const table =
      new SolveTable{{row(lu, 1, sides, square_kernel<T, lu, SoloWorker<T, lu, sides>>)...,
                      row(lu, 16, 0, square_kernel<T, lu, RowWorker<T, lu, 16>>),
                      row(lu, 32, 0, square_kernel<T, lu, RowWorker<T, lu, 32>>),
                      row(lu, 0, 0, square_kernel<T, lu, RowWorker<T, lu, 0>>),
                      row(cholesky, 1, 0, square_kernel<T, cholesky, SoloWorker<T, cholesky, 0>>),
                      row(cholesky, 16, 0, square_kernel<T, cholesky, RowWorker<T, cholesky, 16>>),
                      row(cholesky, 32, 0, square_kernel<T, cholesky, RowWorker<T, cholesky, 32>>),
                      row(cholesky, 0, 0, square_kernel<T, cholesky, RowWorker<T, cholesky, 0>>),
                      row(Method::least_squares, 1, 0, least_squares_kernel<T, 1>),
                      row(Method::least_squares, 32, 0, least_squares_kernel<T, 32>)},
                     reinterpret_cast<const void*>(relayout_kernel<T>)};
  return *table;
}

}  // namespace viewkit::detail::cuda
