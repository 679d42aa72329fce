// Small systems inside a kernel, where each matrix may have its own size. They need no workspace.
//
// B and X have rank 1 or 2. A kernel cannot throw, so the caller answers for the extents agreeing
// and for no argument overlapping another. Otherwise the semantics are those of the batched calls.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/in_kernel.hpp>
#include <viewkit/gemm_operand.hpp>
#include <viewkit/solve_options.hpp>

namespace viewkit {

// On the calling thread.
namespace serial {

/// Replaces A by L and U, and returns the status.
template <class A, class Pivots>
KOKKOS_FORCEINLINE_FUNCTION int lu(const A& a, const Pivots& pivots) {
  return detail::solve::kernel_lu(detail::solve::NoTeam(), a, pivots);
}

/// Replaces B by the solution, and returns the status. A pivot that is no row counts as a bad one.
template <class Lu, class Pivots, class B>
KOKKOS_FORCEINLINE_FUNCTION int lu_solve(const Lu& a, const Pivots& pivots, const B& b) {
  return detail::solve::kernel_lu_solve(detail::solve::NoTeam(), a, pivots, b);
}

/// Replaces A's lower triangle by L, and returns the status.
template <class A>
KOKKOS_FORCEINLINE_FUNCTION int cholesky(const A& a) {
  return detail::solve::kernel_cholesky(detail::solve::NoTeam(), a);
}

/// Replaces B by the solution, and returns the status.
template <class L, class B>
KOKKOS_FORCEINLINE_FUNCTION int cholesky_solve(const L& l, const B& b) {
  return detail::solve::kernel_cholesky_solve(detail::solve::NoTeam(), l, b);
}

/// Replaces B by the solution for one triangle of A, which may be transposed(M) or adjoint(M). The
/// status counts to the first diagonal entry that is zero or not finite.
template <class A, class B>
KOKKOS_FORCEINLINE_FUNCTION int triangular_solve(const A& a, const B& b, Triangle triangle,
                                                 Diagonal diagonal = Diagonal::stored) {
  return detail::solve::kernel_triangular_solve(detail::solve::NoTeam(), a, b, triangle, diagonal);
}

/// Writes X, and returns the rank. A and B are overwritten.
template <class A, class B, class X>
KOKKOS_FORCEINLINE_FUNCTION int least_squares(const A& a, const B& b, const X& x,
                                              double rcond = automatic) {
  return detail::solve::kernel_least_squares(detail::solve::NoTeam(), a, b, x, rcond);
}

}  // namespace serial

// The same, shared among the threads and vector lanes of a team. All of them must make the call,
// and all get the result. What a call writes, each of them can read when it returns.
namespace team {

template <class Member, class A, class Pivots>
KOKKOS_FORCEINLINE_FUNCTION int lu(const Member& member, const A& a, const Pivots& pivots) {
  return detail::solve::kernel_lu(member, a, pivots);
}

template <class Member, class Lu, class Pivots, class B>
KOKKOS_FORCEINLINE_FUNCTION int lu_solve(const Member& member, const Lu& a, const Pivots& pivots,
                                         const B& b) {
  return detail::solve::kernel_lu_solve(member, a, pivots, b);
}

template <class Member, class A>
KOKKOS_FORCEINLINE_FUNCTION int cholesky(const Member& member, const A& a) {
  return detail::solve::kernel_cholesky(member, a);
}

template <class Member, class L, class B>
KOKKOS_FORCEINLINE_FUNCTION int cholesky_solve(const Member& member, const L& l, const B& b) {
  return detail::solve::kernel_cholesky_solve(member, l, b);
}

template <class Member, class A, class B>
KOKKOS_FORCEINLINE_FUNCTION int triangular_solve(const Member& member, const A& a, const B& b,
                                                 Triangle triangle,
                                                 Diagonal diagonal = Diagonal::stored) {
  return detail::solve::kernel_triangular_solve(member, a, b, triangle, diagonal);
}

template <class Member, class A, class B, class X>
KOKKOS_FORCEINLINE_FUNCTION int least_squares(const Member& member, const A& a, const B& b,
                                              const X& x, double rcond = automatic) {
  return detail::solve::kernel_least_squares(member, a, b, x, rcond);
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
