// Every solve and factorisation with Arithmetic::reproducible, on one set of operands: in a batch,
// and on one problem inside a kernel.
#pragma once

#include "in_kernel/crews.hpp"

namespace viewkit::test {

enum class Operation {
  lu,
  cholesky,
  triangular,
  inverse,
  determinant,
  eigh,
  eigenvalues,
  polar,
  qr,  // From here on, A need not be square.
  pivoted_qr,
  least_squares,
  pseudo_inverse,
  svd,
  singular_values,
  tridiagonal  // A has three columns.
};

inline constexpr Arithmetic reproducible = Arithmetic::reproducible;

/// With A m x n and r = min(m, n). In a batch, each has one more index.
template <class Matrix, class Vector, class Reals, class Ints>
struct Operands {
  Matrix a, b;  ///< B is m x k.
  Matrix x;     ///< n x k
  Matrix y;     ///< n x m
  Matrix u, v;  ///< m x r and n x r
  Vector taus;
  Reals values;
  Ints order;  ///< n
};

template <class Batch, class Status>
void run_batched(Operation operation, const Batch& p, const Status& status,
                 Arithmetic how = reproducible) {
  const auto column = [](const auto& x, int j) {
    return Kokkos::subview(x, Kokkos::ALL, Kokkos::ALL, j);
  };
  switch (operation) {
    case Operation::lu:
      batched_lu(p.a, p.order, status, how);
      batched_lu_solve(p.a, p.order, p.b, how);
      return batched_lu_solve(adjoint(p.a), p.order, p.x, how);
    case Operation::cholesky:
      batched_cholesky(p.a, status, how);
      return batched_cholesky_solve(p.a, p.b, how);
    case Operation::triangular:
      batched_triangular_solve(adjoint(p.a), p.x, status, Triangle::lower, Diagonal::unit, how);
      return batched_triangular_solve(p.a, p.b, status, Triangle::upper, Diagonal::stored, how);
    case Operation::inverse: return batched_inverse(p.a, p.y, status, how);
    case Operation::determinant:
      return batched_determinant(p.a, Kokkos::subview(p.taus, Kokkos::ALL, 0), how);
    case Operation::eigh: return batched_eigh(p.a, p.values, p.v, status, how);
    case Operation::eigenvalues: return batched_eigh(p.a, p.values, status, how);
    case Operation::polar: return batched_polar(p.a, p.u, p.v, status, how);
    case Operation::qr:
      batched_qr(p.a, p.taus, how);
      return batched_apply_q(adjoint(p.a), p.taus, p.b, how);
    case Operation::pivoted_qr: return batched_qr(p.a, p.taus, p.order, how);
    case Operation::least_squares:
      return batched_least_squares(p.a, p.b, p.x, status, automatic, how);
    case Operation::pseudo_inverse: return batched_pseudo_inverse(p.a, p.y, status, automatic, how);
    case Operation::svd: return batched_svd(p.a, p.values, p.u, p.v, status, how);
    case Operation::singular_values: return batched_svd(p.a, p.values, status, how);
    case Operation::tridiagonal:
      return tridiagonal_solve(column(p.a, 0), column(p.a, 1), column(p.a, 2), column(p.b, 0),
                               along(1), status, Ends::open, how);
  }
}

/// Returns what the batched call writes to `status`.
template <bool by_team, class Problem>
KOKKOS_INLINE_FUNCTION int run_in_kernel(Operation operation, [[maybe_unused]] const Member& member,
                                         const Problem& p) {
  constexpr Arithmetic how = Arithmetic::reproducible;
  const auto column = [](const auto& x, int j) { return Kokkos::subview(x, Kokkos::ALL, j); };
  int status = 0;
  switch (operation) {
    case Operation::lu:
      status = VIEWKIT_BY_CREW(lu, p.a, p.order, how);
      VIEWKIT_BY_CREW(lu_solve, p.a, p.order, p.b, how);
      VIEWKIT_BY_CREW(lu_solve, adjoint(p.a), p.order, p.x, how);
      return status;
    case Operation::cholesky:
      status = VIEWKIT_BY_CREW(cholesky, p.a, how);
      VIEWKIT_BY_CREW(cholesky_solve, p.a, p.b, how);
      return status;
    case Operation::triangular:
      VIEWKIT_BY_CREW(triangular_solve, adjoint(p.a), p.x, Triangle::lower, Diagonal::unit, how);
      return VIEWKIT_BY_CREW(triangular_solve, p.a, p.b, Triangle::upper, Diagonal::stored, how);
    case Operation::inverse: return VIEWKIT_BY_CREW(inverse, p.a, p.y, how);
    case Operation::determinant: {
      const auto found = VIEWKIT_BY_CREW(determinant, p.a, how);
      Kokkos::single(Kokkos::PerTeam(member), [&] { p.taus(0) = found; });
      return 0;
    }
    case Operation::eigh: return VIEWKIT_BY_CREW(eigh, p.a, p.values, p.v, how);
    case Operation::eigenvalues: return VIEWKIT_BY_CREW(eigh, p.a, p.values, how);
    case Operation::polar: return VIEWKIT_BY_CREW(polar, p.a, p.u, p.v, how);
    case Operation::qr:
      VIEWKIT_BY_CREW(qr, p.a, p.taus, how);
      VIEWKIT_BY_CREW(apply_q, adjoint(p.a), p.taus, p.b, how);
      return 0;
    case Operation::pivoted_qr: VIEWKIT_BY_CREW(qr, p.a, p.taus, p.order, how); return 0;
    case Operation::least_squares:
      return VIEWKIT_BY_CREW(least_squares, p.a, p.b, p.x, automatic, how);
    case Operation::pseudo_inverse:
      return VIEWKIT_BY_CREW(pseudo_inverse, p.a, p.y, automatic, how);
    case Operation::svd: return VIEWKIT_BY_CREW(svd, p.a, p.values, p.u, p.v, how);
    case Operation::singular_values: return VIEWKIT_BY_CREW(svd, p.a, p.values, how);
    case Operation::tridiagonal:
      return VIEWKIT_BY_CREW(tridiagonal_solve, column(p.a, 0), column(p.a, 1), column(p.a, 2),
                             column(p.b, 0), how);
  }
  return status;
}

}  // namespace viewkit::test
