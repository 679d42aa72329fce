// The kernel tables of all algorithms but LU and Cholesky, compiled once for each VIEWKIT_TYPES.
#pragma once

#include <viewkit/detail/solve/least_squares.hpp>
#include <viewkit/detail/solve/svd.hpp>

#include "cuda/solve/staged.cuh"

namespace viewkit::detail::cuda {

template <class Algorithm>
const SolveTable& solve_table() {
  using T = typename Algorithm::Scalar;
  static const SolveTable* const table = [] {
    std::vector<SolveKernel> in_registers;
    // In registers, eigh takes another method, with other bits.
    if constexpr (std::is_same_v<Algorithm, solve::Determinant<T>> ||
                  (std::is_same_v<Algorithm, solve::Eigh<T>> && !is_strict<T>) ||
                  std::is_same_v<Algorithm, solve::Svd<T>>)
      in_registers = register_entries<Algorithm>();
    return table_of<T>(in_registers, {staged_entry<Algorithm, Worker::thread>(),
                                      staged_entry<Algorithm, Worker::group>()});
  }();
  return *table;
}

#define VIEWKIT_DEFINE_TABLE(Algorithm, T) \
  template const SolveTable& solve_table<solve::Algorithm<T>>();
VIEWKIT_FOR_STAGED_ALGORITHMS(VIEWKIT_DEFINE_TABLE, VIEWKIT_TYPES)
#undef VIEWKIT_DEFINE_TABLE

}  // namespace viewkit::detail::cuda
