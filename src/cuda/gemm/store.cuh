// Writes to C a packet at a time.
#pragma once

#include <viewkit/detail/core/packet.hpp>
#include <viewkit/detail/gemm/problem.hpp>

namespace viewkit::detail::cuda {

/// Finishes the aligned packet of C that starts at (i, j), given those entries of A B.
template <class T>
__device__ __forceinline__ void store_packet(const GemmProblem<T>& problem, Index i, Index j,
                                             const Packet<T>& sums) {
  Packet<T>& target = Packet<T>::of(problem.c(i, j));
  Packet<T> entries = {};
  if (problem.reads_c()) entries = target;
#pragma unroll
  for (int e = 0; e < packet_size<T>; ++e) problem.finish(entries.at[e], sums.at[e]);
  target = entries;
}

}  // namespace viewkit::detail::cuda
