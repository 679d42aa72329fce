// Small systems and factorisations inside a kernel, where each matrix may have its own size. They
// need no workspace.
//
// B and X have rank 1 or 2. Operands may be arrays, and the caller must ensure that none overlaps
// another. Otherwise the semantics are those of the batched calls. Each function takes an
// Arithmetic last, and compiles the reproducible code only if that argument is given.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/in_kernel.hpp>
#include <viewkit/detail/solve/in_kernel_factorisations.hpp>
#include <viewkit/gemm_operand.hpp>
#include <viewkit/solve_options.hpp>

namespace viewkit {

// The threads and vector lanes of a team share the work. All of them must make the call, and all
// get the result. Each of them can read what the call wrote as soon as it returns.
namespace team {

/// Replaces A by L and U, and returns the status.
template <class Member, class A, class Pivots, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int lu(const Member& member, A&& a, Pivots&& pivots,
                                   How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_lu(member, view_of(a), view_of(pivots), arithmetic);
}

/// Replaces B by the solution, and returns the status. A pivot index out of range is a failure.
/// transposed(LU) and adjoint(LU) solve with the transpose and the adjoint of A.
template <class Member, class Lu, class Pivots, class B, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int lu_solve(const Member& member, const Lu& a, const Pivots& pivots,
                                         B&& b, How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_lu_solve(member, view_of(a), view_of(pivots), view_of(b),
                                        arithmetic);
}

/// Replaces A's lower triangle by L, and returns the status.
template <class Member, class A, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int cholesky(const Member& member, A&& a, How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_cholesky(member, view_of(a), arithmetic);
}

/// Replaces B by the solution, and returns the status.
template <class Member, class L, class B, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int cholesky_solve(const Member& member, const L& l, B&& b,
                                               How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_cholesky_solve(member, view_of(l), view_of(b), arithmetic);
}

/// Replaces B by the solution for one triangle of A, which may be transposed(M) or adjoint(M). The
/// status counts to the first diagonal entry that is zero or not finite.
template <class Member, class A, class B, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int triangular_solve(const Member& member, const A& a, B&& b,
                                                 Triangle triangle,
                                                 Diagonal diagonal = Diagonal::stored,
                                                 How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_triangular_solve(member, view_of(a), view_of(b), triangle, diagonal,
                                                arithmetic);
}

/// Writes X, and returns the rank. A and B are overwritten.
template <class Member, class A, class B, class X, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int least_squares(const Member& member, A&& a, B&& b, X&& x,
                                              double rcond = automatic, How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_least_squares(member, view_of(a), view_of(b), view_of(x), rcond,
                                             arithmetic);
}

/// Writes X, and returns the rank. A is overwritten.
template <class Member, class A, class X, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int pseudo_inverse(const Member& member, A&& a, X&& x,
                                               double rcond = automatic, How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_pseudo_inverse(member, view_of(a), view_of(x), rcond, arithmetic);
}

/// Writes X, and returns the status. A may be overwritten.
template <class Member, class A, class X, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int inverse(const Member& member, A&& a, X&& x, How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_inverse(member, view_of(a), view_of(x), arithmetic);
}

/// A may be overwritten.
template <class Member, class A, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION auto determinant(const Member& member, A&& a, How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_determinant(member, view_of(a), arithmetic);
}

/// Replaces A by R and the reflections of Q.
template <class Member, class A, class Taus, class How = detail::AlwaysNative,
          detail::IfArithmetic<How> = 0>
KOKKOS_FORCEINLINE_FUNCTION void qr(const Member& member, A&& a, Taus&& taus, How arithmetic = {}) {
  using detail::view_of;
  detail::solve::kernel_qr(member, view_of(a), view_of(taus), arithmetic);
}

/// The same with column pivoting.
template <class Member, class A, class Taus, class Order, class How = detail::AlwaysNative,
          detail::IfNotArithmetic<Order> = 0>
KOKKOS_FORCEINLINE_FUNCTION void qr(const Member& member, A&& a, Taus&& taus, Order&& order,
                                    How arithmetic = {}) {
  using detail::view_of;
  detail::solve::kernel_qr(member, view_of(a), view_of(taus), view_of(order), arithmetic);
}

/// Replaces B by Q B, or with adjoint(QR) by Q^H B.
template <class Member, class Factors, class Taus, class B, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION void apply_q(const Member& member, const Factors& factors,
                                         const Taus& taus, B&& b, How arithmetic = {}) {
  using detail::view_of;
  detail::solve::kernel_apply_q(member, view_of(factors), view_of(taus), view_of(b), arithmetic);
}

// These return the status, and may overwrite all of A.

/// Reads the lower triangle. The values are in ascending order.
template <class Member, class A, class Values, class How = detail::AlwaysNative,
          detail::IfArithmetic<How> = 0>
KOKKOS_FORCEINLINE_FUNCTION int eigh(const Member& member, A&& a, Values&& values,
                                     How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_eigh</*has_vectors=*/false>(member, view_of(a), view_of(values),
                                                           view_of(a), arithmetic);
}

template <class Member, class A, class Values, class Vectors, class How = detail::AlwaysNative,
          detail::IfNotArithmetic<Vectors> = 0>
KOKKOS_FORCEINLINE_FUNCTION int eigh(const Member& member, A&& a, Values&& values,
                                     Vectors&& vectors, How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_eigh</*has_vectors=*/true>(member, view_of(a), view_of(values),
                                                          view_of(vectors), arithmetic);
}

/// The values are in descending order.
template <class Member, class A, class Values, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int svd(const Member& member, A&& a, Values&& values,
                                    How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_svd(member, view_of(a), view_of(values), arithmetic);
}

/// A = U diag(values) V^H
template <class Member, class A, class Values, class U, class V, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int svd(const Member& member, A&& a, Values&& values, U&& u, V&& v,
                                    How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_svd(member, view_of(a), view_of(values), view_of(u), view_of(v),
                                   arithmetic);
}

/// A = Q P
template <class Member, class A, class Q, class P, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int polar(const Member& member, A&& a, Q&& q, P&& p,
                                      How arithmetic = {}) {
  using detail::view_of;
  return detail::solve::kernel_polar(member, view_of(a), view_of(q), view_of(p), arithmetic);
}

}  // namespace team

// The same functions on the calling thread alone.
namespace serial {

template <class A, class Pivots, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int lu(A&& a, Pivots&& pivots, How arithmetic = {}) {
  return team::lu(detail::OneThread(), a, pivots, arithmetic);
}

template <class Lu, class Pivots, class B, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int lu_solve(const Lu& a, const Pivots& pivots, B&& b,
                                         How arithmetic = {}) {
  return team::lu_solve(detail::OneThread(), a, pivots, b, arithmetic);
}

template <class A, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int cholesky(A&& a, How arithmetic = {}) {
  return team::cholesky(detail::OneThread(), a, arithmetic);
}

template <class L, class B, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int cholesky_solve(const L& l, B&& b, How arithmetic = {}) {
  return team::cholesky_solve(detail::OneThread(), l, b, arithmetic);
}

template <class A, class B, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int triangular_solve(const A& a, B&& b, Triangle triangle,
                                                 Diagonal diagonal = Diagonal::stored,
                                                 How arithmetic = {}) {
  return team::triangular_solve(detail::OneThread(), a, b, triangle, diagonal, arithmetic);
}

template <class A, class B, class X, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int least_squares(A&& a, B&& b, X&& x, double rcond = automatic,
                                              How arithmetic = {}) {
  return team::least_squares(detail::OneThread(), a, b, x, rcond, arithmetic);
}

template <class A, class X, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int pseudo_inverse(A&& a, X&& x, double rcond = automatic,
                                               How arithmetic = {}) {
  return team::pseudo_inverse(detail::OneThread(), a, x, rcond, arithmetic);
}

template <class A, class X, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int inverse(A&& a, X&& x, How arithmetic = {}) {
  return team::inverse(detail::OneThread(), a, x, arithmetic);
}

template <class A, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION auto determinant(A&& a, How arithmetic = {}) {
  return team::determinant(detail::OneThread(), a, arithmetic);
}

template <class A, class Taus, class How = detail::AlwaysNative, detail::IfArithmetic<How> = 0>
KOKKOS_FORCEINLINE_FUNCTION void qr(A&& a, Taus&& taus, How arithmetic = {}) {
  team::qr(detail::OneThread(), a, taus, arithmetic);
}

template <class A, class Taus, class Order, class How = detail::AlwaysNative,
          detail::IfNotArithmetic<Order> = 0>
KOKKOS_FORCEINLINE_FUNCTION void qr(A&& a, Taus&& taus, Order&& order, How arithmetic = {}) {
  team::qr(detail::OneThread(), a, taus, order, arithmetic);
}

template <class Factors, class Taus, class B, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION void apply_q(const Factors& factors, const Taus& taus, B&& b,
                                         How arithmetic = {}) {
  team::apply_q(detail::OneThread(), factors, taus, b, arithmetic);
}

template <class A, class Values, class How = detail::AlwaysNative, detail::IfArithmetic<How> = 0>
KOKKOS_FORCEINLINE_FUNCTION int eigh(A&& a, Values&& values, How arithmetic = {}) {
  return team::eigh(detail::OneThread(), a, values, arithmetic);
}

template <class A, class Values, class Vectors, class How = detail::AlwaysNative,
          detail::IfNotArithmetic<Vectors> = 0>
KOKKOS_FORCEINLINE_FUNCTION int eigh(A&& a, Values&& values, Vectors&& vectors,
                                     How arithmetic = {}) {
  return team::eigh(detail::OneThread(), a, values, vectors, arithmetic);
}

template <class A, class Values, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int svd(A&& a, Values&& values, How arithmetic = {}) {
  return team::svd(detail::OneThread(), a, values, arithmetic);
}

template <class A, class Values, class U, class V, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int svd(A&& a, Values&& values, U&& u, V&& v, How arithmetic = {}) {
  return team::svd(detail::OneThread(), a, values, u, v, arithmetic);
}

template <class A, class Q, class P, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int polar(A&& a, Q&& q, P&& p, How arithmetic = {}) {
  return team::polar(detail::OneThread(), a, q, p, arithmetic);
}

}  // namespace serial
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
