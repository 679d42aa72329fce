// Small systems and factorisations inside a kernel, where each matrix may have its own size. They
// need no workspace.
//
// B and X have rank 1 or 2. Operands may be arrays, and the caller answers for none of them
// overlapping another. Otherwise the semantics are those of the batched calls.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/in_kernel.hpp>
#include <viewkit/detail/solve/in_kernel_factorisations.hpp>
#include <viewkit/gemm_operand.hpp>
#include <viewkit/solve_options.hpp>

namespace viewkit {

// On the calling thread.
namespace serial {

/// Replaces A by L and U, and returns the status.
template <class A, class Pivots>
KOKKOS_FORCEINLINE_FUNCTION int lu(A&& a, Pivots&& pivots) {
  using detail::view_of;
  return detail::solve::kernel_lu(detail::OneThread(), view_of(a), view_of(pivots));
}

/// Replaces B by the solution, and returns the status. A pivot that is no row counts as a bad one.
/// transposed(LU) and adjoint(LU) solve with those of A.
template <class Lu, class Pivots, class B>
KOKKOS_FORCEINLINE_FUNCTION int lu_solve(const Lu& a, const Pivots& pivots, B&& b) {
  using detail::view_of;
  return detail::solve::kernel_lu_solve(detail::OneThread(), view_of(a), view_of(pivots),
                                        view_of(b));
}

/// Replaces A's lower triangle by L, and returns the status.
template <class A>
KOKKOS_FORCEINLINE_FUNCTION int cholesky(A&& a) {
  using detail::view_of;
  return detail::solve::kernel_cholesky(detail::OneThread(), view_of(a));
}

/// Replaces B by the solution, and returns the status.
template <class L, class B>
KOKKOS_FORCEINLINE_FUNCTION int cholesky_solve(const L& l, B&& b) {
  using detail::view_of;
  return detail::solve::kernel_cholesky_solve(detail::OneThread(), view_of(l), view_of(b));
}

/// Replaces B by the solution for one triangle of A, which may be transposed(M) or adjoint(M). The
/// status counts to the first diagonal entry that is zero or not finite.
template <class A, class B>
KOKKOS_FORCEINLINE_FUNCTION int triangular_solve(const A& a, B&& b, Triangle triangle,
                                                 Diagonal diagonal = Diagonal::stored) {
  using detail::view_of;
  return detail::solve::kernel_triangular_solve(detail::OneThread(), view_of(a), view_of(b),
                                                triangle, diagonal);
}

/// Writes X, and returns the rank. A and B are overwritten.
template <class A, class B, class X>
KOKKOS_FORCEINLINE_FUNCTION int least_squares(A&& a, B&& b, X&& x, double rcond = automatic) {
  using detail::view_of;
  return detail::solve::kernel_least_squares(detail::OneThread(), view_of(a), view_of(b),
                                             view_of(x), rcond);
}

/// Writes X, and returns the rank. A is overwritten.
template <class A, class X>
KOKKOS_FORCEINLINE_FUNCTION int pseudo_inverse(A&& a, X&& x, double rcond = automatic) {
  using detail::view_of;
  return detail::solve::kernel_pseudo_inverse(detail::OneThread(), view_of(a), view_of(x), rcond);
}

/// Writes X, and returns the status. A may be overwritten.
template <class A, class X>
KOKKOS_FORCEINLINE_FUNCTION int inverse(A&& a, X&& x) {
  using detail::view_of;
  return detail::solve::kernel_inverse(detail::OneThread(), view_of(a), view_of(x));
}

/// A may be overwritten.
template <class A>
KOKKOS_FORCEINLINE_FUNCTION auto determinant(A&& a) {
  using detail::view_of;
  return detail::solve::kernel_determinant(detail::OneThread(), view_of(a));
}

/// Replaces A by R and the reflections of Q.
template <class A, class Taus>
KOKKOS_FORCEINLINE_FUNCTION void qr(A&& a, Taus&& taus) {
  using detail::view_of;
  detail::solve::kernel_qr(detail::OneThread(), view_of(a), view_of(taus));
}

/// The same with column pivoting.
template <class A, class Taus, class Order>
KOKKOS_FORCEINLINE_FUNCTION void qr(A&& a, Taus&& taus, Order&& order) {
  using detail::view_of;
  detail::solve::kernel_qr(detail::OneThread(), view_of(a), view_of(taus), view_of(order));
}

/// Replaces B by Q B, or with adjoint(QR) by Q^H B.
template <class Factors, class Taus, class B>
KOKKOS_FORCEINLINE_FUNCTION void apply_q(const Factors& factors, const Taus& taus, B&& b) {
  using detail::view_of;
  detail::solve::kernel_apply_q(detail::OneThread(), view_of(factors), view_of(taus), view_of(b));
}

// These return the status, and may overwrite all of A.

/// From the lower triangle. The values rise.
template <class A, class Values>
KOKKOS_FORCEINLINE_FUNCTION int eigh(A&& a, Values&& values) {
  using detail::view_of;
  return detail::solve::kernel_eigh</*has_vectors=*/false>(detail::OneThread(), view_of(a),
                                                           view_of(values), view_of(a));
}

template <class A, class Values, class Vectors>
KOKKOS_FORCEINLINE_FUNCTION int eigh(A&& a, Values&& values, Vectors&& vectors) {
  using detail::view_of;
  return detail::solve::kernel_eigh</*has_vectors=*/true>(detail::OneThread(), view_of(a),
                                                          view_of(values), view_of(vectors));
}

/// The values fall.
template <class A, class Values>
KOKKOS_FORCEINLINE_FUNCTION int svd(A&& a, Values&& values) {
  using detail::view_of;
  return detail::solve::kernel_svd(detail::OneThread(), view_of(a), view_of(values));
}

/// A = U diag(values) V^H
template <class A, class Values, class U, class V>
KOKKOS_FORCEINLINE_FUNCTION int svd(A&& a, Values&& values, U&& u, V&& v) {
  using detail::view_of;
  return detail::solve::kernel_svd(detail::OneThread(), view_of(a), view_of(values), view_of(u),
                                   view_of(v));
}

/// A = Q P
template <class A, class Q, class P>
KOKKOS_FORCEINLINE_FUNCTION int polar(A&& a, Q&& q, P&& p) {
  using detail::view_of;
  return detail::solve::kernel_polar(detail::OneThread(), view_of(a), view_of(q), view_of(p));
}

}  // namespace serial

// The same, shared among the threads and vector lanes of a team. All of them must make the call,
// and all get the result. What a call writes, each of them can read when it returns.
namespace team {

template <class Member, class A, class Pivots>
KOKKOS_FORCEINLINE_FUNCTION int lu(const Member& member, A&& a, Pivots&& pivots) {
  using detail::view_of;
  return detail::solve::kernel_lu(detail::whole_team(member), view_of(a), view_of(pivots));
}

template <class Member, class Lu, class Pivots, class B>
KOKKOS_FORCEINLINE_FUNCTION int lu_solve(const Member& member, const Lu& a, const Pivots& pivots,
                                         B&& b) {
  using detail::view_of;
  return detail::solve::kernel_lu_solve(detail::whole_team(member), view_of(a), view_of(pivots),
                                        view_of(b));
}

template <class Member, class A>
KOKKOS_FORCEINLINE_FUNCTION int cholesky(const Member& member, A&& a) {
  using detail::view_of;
  return detail::solve::kernel_cholesky(detail::whole_team(member), view_of(a));
}

template <class Member, class L, class B>
KOKKOS_FORCEINLINE_FUNCTION int cholesky_solve(const Member& member, const L& l, B&& b) {
  using detail::view_of;
  return detail::solve::kernel_cholesky_solve(detail::whole_team(member), view_of(l), view_of(b));
}

template <class Member, class A, class B>
KOKKOS_FORCEINLINE_FUNCTION int triangular_solve(const Member& member, const A& a, B&& b,
                                                 Triangle triangle,
                                                 Diagonal diagonal = Diagonal::stored) {
  using detail::view_of;
  return detail::solve::kernel_triangular_solve(detail::whole_team(member), view_of(a), view_of(b),
                                                triangle, diagonal);
}

template <class Member, class A, class B, class X>
KOKKOS_FORCEINLINE_FUNCTION int least_squares(const Member& member, A&& a, B&& b, X&& x,
                                              double rcond = automatic) {
  using detail::view_of;
  return detail::solve::kernel_least_squares(detail::whole_team(member), view_of(a), view_of(b),
                                             view_of(x), rcond);
}

template <class Member, class A, class X>
KOKKOS_FORCEINLINE_FUNCTION int pseudo_inverse(const Member& member, A&& a, X&& x,
                                               double rcond = automatic) {
  using detail::view_of;
  return detail::solve::kernel_pseudo_inverse(detail::whole_team(member), view_of(a), view_of(x),
                                              rcond);
}

template <class Member, class A, class X>
KOKKOS_FORCEINLINE_FUNCTION int inverse(const Member& member, A&& a, X&& x) {
  using detail::view_of;
  return detail::solve::kernel_inverse(detail::whole_team(member), view_of(a), view_of(x));
}

template <class Member, class A>
KOKKOS_FORCEINLINE_FUNCTION auto determinant(const Member& member, A&& a) {
  using detail::view_of;
  return detail::solve::kernel_determinant(detail::whole_team(member), view_of(a));
}

template <class Member, class A, class Taus>
KOKKOS_FORCEINLINE_FUNCTION void qr(const Member& member, A&& a, Taus&& taus) {
  using detail::view_of;
  detail::solve::kernel_qr(detail::whole_team(member), view_of(a), view_of(taus));
}

template <class Member, class A, class Taus, class Order>
KOKKOS_FORCEINLINE_FUNCTION void qr(const Member& member, A&& a, Taus&& taus, Order&& order) {
  using detail::view_of;
  detail::solve::kernel_qr(detail::whole_team(member), view_of(a), view_of(taus), view_of(order));
}

template <class Member, class Factors, class Taus, class B>
KOKKOS_FORCEINLINE_FUNCTION void apply_q(const Member& member, const Factors& factors,
                                         const Taus& taus, B&& b) {
  using detail::view_of;
  detail::solve::kernel_apply_q(detail::whole_team(member), view_of(factors), view_of(taus),
                                view_of(b));
}

template <class Member, class A, class Values>
KOKKOS_FORCEINLINE_FUNCTION int eigh(const Member& member, A&& a, Values&& values) {
  using detail::view_of;
  return detail::solve::kernel_eigh</*has_vectors=*/false>(detail::whole_team(member), view_of(a),
                                                           view_of(values), view_of(a));
}

template <class Member, class A, class Values, class Vectors>
KOKKOS_FORCEINLINE_FUNCTION int eigh(const Member& member, A&& a, Values&& values,
                                     Vectors&& vectors) {
  using detail::view_of;
  return detail::solve::kernel_eigh</*has_vectors=*/true>(detail::whole_team(member), view_of(a),
                                                          view_of(values), view_of(vectors));
}

template <class Member, class A, class Values>
KOKKOS_FORCEINLINE_FUNCTION int svd(const Member& member, A&& a, Values&& values) {
  using detail::view_of;
  return detail::solve::kernel_svd(detail::whole_team(member), view_of(a), view_of(values));
}

template <class Member, class A, class Values, class U, class V>
KOKKOS_FORCEINLINE_FUNCTION int svd(const Member& member, A&& a, Values&& values, U&& u, V&& v) {
  using detail::view_of;
  return detail::solve::kernel_svd(detail::whole_team(member), view_of(a), view_of(values),
                                   view_of(u), view_of(v));
}

template <class Member, class A, class Q, class P>
KOKKOS_FORCEINLINE_FUNCTION int polar(const Member& member, A&& a, Q&& q, P&& p) {
  using detail::view_of;
  return detail::solve::kernel_polar(detail::whole_team(member), view_of(a), view_of(q),
                                     view_of(p));
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
