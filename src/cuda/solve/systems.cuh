// The kernels of LU and Cholesky. They stage their problems as those of staged.cuh do, but take B a
// few columns at a time.
#pragma once

#include "cuda/solve/row_worker.cuh"
#include "cuda/solve/staged.cuh"

namespace viewkit::detail::cuda {

/// Where shared memory admits few threads, they may have twice the registers, or all there are.
template <class T, int lanes>
inline constexpr int least_blocks =
    lanes == 1 || is_complex<T> || (lanes == 0 && sizeof(T) > 4) ? 1 : 2;

/// A Crew has factor(a, pivots) and substitute(a, pivots, b). Past the end of the batch it works
/// on whatever shared memory holds.
template <class T, solve::Method method, class Crew>
__global__ __launch_bounds__(
    Crew::lanes == 1 ? most_solo_threads : most_row_threads,
    (least_blocks<T, Crew::lanes>)) void square_kernel(const __grid_constant__ solve::Operands
                                                           batch,
                                                       const solve::Systems<T> systems,
                                                       const __grid_constant__ Shelves shelves) {
  using solve::Job;
  constexpr bool is_lu = method == solve::Method::lu;
  constexpr int of_a = 0, of_b = 1, of_pivots = 2;
  const Seat seat(batch, shelves, Crew::lanes);
  const Crew crew(shelves, seat.problem, seat.rank);
  const SharedMatrix<T> a = matrix_on<T>(shelves.at[of_a], seat.problem);
  const Vector<int> pivots{matrix_on<int>(shelves.at[of_pivots], seat.problem).data, a.rows, 1};
  const bool reads_b = batch.at[of_b].is_read;

  seat.cargo<T>(of_a).load();
  if (is_lu && systems.job == Job::substitute) seat.cargo<int>(of_pivots).load();
  if (reads_b) seat.cargo<T>(of_b).load();
  await_copies<0>();
  if (systems.job != Job::substitute) seat.report(crew.factor(a, pivots));

  if (systems.job == Job::factor) {
    __syncthreads();
    seat.cargo<T>(of_a).store();
    if (is_lu) seat.cargo<int>(of_pivots).store();
    return;
  }

  const auto columns = static_cast<int>(batch.at[of_b].columns);
  SharedMatrix<T> b = matrix_on<T>(shelves.at[of_b], seat.problem);
#pragma unroll 1
  for (int first = 0; first < columns; first += shelves.at[of_b].columns) {
    b.columns = lesser(b.columns, columns - first);
    if (first > 0) __syncthreads();
    if (!reads_b) {
      for (int j = seat.rank; j < b.columns; j += shelves.group) {
        for (int i = 0; i < b.rows; ++i) b(i, j) = T(i == first + j);
      }
    } else if (first > 0) {
      seat.cargo<T>(of_b, first).load();
    }
    await_copies<0>();
    crew.substitute(a, pivots, b);
    __syncthreads();
    seat.cargo<T>(of_b, first).store();
  }
}

template <class T, solve::Method method, int side>
SolveKernel solo_row() {
  return {reinterpret_cast<const void*>(square_kernel<T, method, SoloWorker<T, method, side>>),
          Worker::solo, side, 1, method};
}

template <class T, solve::Method method, int lanes>
SolveKernel row_by_rows() {
  return {reinterpret_cast<const void*>(square_kernel<T, method, RowWorker<T, method, lanes>>),
          Worker::rows, 0, lanes, method};
}

/// One thread holds an LU factorisation in registers at each of these sides.
template <class T, int... sides>
const SolveTable& systems_table() {
  constexpr solve::Method lu = solve::Method::lu, cholesky = solve::Method::cholesky;
  static const SolveTable* const table = table_of<T>(
      held_rows<solve::Systems<T>>(),
      {solo_row<T, lu, sides>()..., row_by_rows<T, lu, 16>(), row_by_rows<T, lu, 32>(),
       row_by_rows<T, lu, 0>(), solo_row<T, cholesky, 0>(), row_by_rows<T, cholesky, 16>(),
       row_by_rows<T, cholesky, 32>(), row_by_rows<T, cholesky, 0>()});
  return *table;
}

}  // namespace viewkit::detail::cuda
