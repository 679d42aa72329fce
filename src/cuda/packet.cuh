// Neighbouring elements that one instruction moves.
#pragma once

#include <viewkit/detail/gemm/problem.hpp>

namespace viewkit::detail::cuda {

/// How many elements a 16-byte access moves.
template <class T>
inline constexpr int packet_size = 16 / sizeof(T);

template <class T, int size = packet_size<T>>
struct alignas(size * sizeof(T)) Packet {
  T at[size];

  __device__ __forceinline__ void operator+=(const Packet& more) {
#pragma unroll
    for (int e = 0; e < size; ++e) at[e] = at[e] + more.at[e];
  }

  __device__ static Packet& of(T& first) { return reinterpret_cast<Packet&>(first); }
  __device__ static const Packet& of(const T& first) {
    return reinterpret_cast<const Packet&>(first);
  }
};

/// Finishes the aligned packet of C that starts at (i, j), given those entries of A B.
template <class T>
__device__ __forceinline__ void store_packet(const GemmProblem<T>& problem, Index i, Index j,
                                             const Packet<T>& sums) {
  Packet<T>& target = Packet<T>::of(problem.c(i, j));
  Packet<T> entries = {};
  if (problem.beta != 0) entries = target;
#pragma unroll
  for (int e = 0; e < packet_size<T>; ++e) problem.finish(entries.at[e], sums.at[e]);
  target = entries;
}

}  // namespace viewkit::detail::cuda
