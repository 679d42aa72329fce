// One thread for each problem.
#pragma once

#include <viewkit/detail/solve/cholesky.hpp>
#include <viewkit/detail/solve/lu.hpp>

#include "cuda/solve/shelf.cuh"

namespace viewkit::detail::cuda {

/// By the portable algorithms, on the calling thread.
template <solve::Method method, class T>
__device__ __forceinline__ void solve_column(const SharedMatrix<T>& a, const Vector<int>& pivots,
                                             const SharedMatrix<T>& b, int j) {
  if constexpr (method == solve::Method::lu) {
    solve::lu_solve(solve::Solo<1>(), a, pivots, b.block(0, j, b.rows, 1));
  } else {
    solve::cholesky_solve(solve::Solo<1>(), a, b.block(0, j, b.rows, 1));
  }
}

/// For a matrix in the corner of `side` x `side` entries, whose rest means nothing. Registers have
/// no addresses, so every row below the diagonal is offered each exchange.
template <int side, class T>
__device__ __forceinline__ int lu_in_registers(T* entries, int n, const Vector<int>& pivots) {
  T a[side][side];
#pragma unroll
  for (int e = 0; e < side * side; ++e) a[e / side][e % side] = entries[e];

  int status = 0;
#pragma unroll
  for (int k = 0; k < side; ++k) {
    if (k >= n) break;
    solve::Heaviest<RealOf<T>> best{solve::weight_of(a[k][k]), k};
#pragma unroll
    for (int i = k + 1; i < side; ++i) best.offer(i < n ? solve::weight_of(a[i][k]) : 0, i);
    pivots[k] = best.place;
#pragma unroll
    for (int i = k + 1; i < side; ++i) {
#pragma unroll
      for (int j = 0; j < side; ++j) {
        const T upper = a[k][j], lower = a[i][j];
        a[k][j] = best.place == i ? lower : upper;
        a[i][j] = best.place == i ? upper : lower;
      }
    }

    solve::note_step(status, k, solve::is_divisor(a[k][k]));
    const solve::Reciprocal<T> reciprocal = solve::reciprocal_of(a[k][k]);
#pragma unroll
    for (int i = k + 1; i < side; ++i) {
      a[i][k] = reciprocal.times(a[i][k]);
#pragma unroll
      for (int j = k + 1; j < side; ++j) a[i][j] = solve::minus_product(a[i][j], a[i][k], a[k][j]);
    }
#pragma unroll
    for (int j = 0; j < side; ++j) entries[k * side + j] = a[k][j];
  }
  return status;
}

/// A worker of kernels.cuh. `side` is that of its registers for LU.
template <class T, solve::Method method, int side>
struct SoloWorker {
  static constexpr int lanes = 1;

  __device__ __forceinline__ SoloWorker(const Shelves&, int, int) {}

  __device__ __forceinline__ int factor(const SharedMatrix<T>& a, const Vector<int>& pivots) const {
    if constexpr (method == solve::Method::cholesky) {
      return solve::cholesky(solve::SoloFor<T>(), a);
    } else {
      return lu_in_registers<side>(a.data, a.rows, pivots);
    }
  }

  __device__ __forceinline__ void substitute(const SharedMatrix<T>& a, const Vector<int>& pivots,
                                             const SharedMatrix<T>& b) const {
    for (int j = 0; j < b.columns; ++j) solve_column<method>(a, pivots, b, j);
  }
};

}  // namespace viewkit::detail::cuda
