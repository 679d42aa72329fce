// Small square systems, by LU factorisation with partial pivoting.
//
// As is ... x n x n, and Bs ... x n or ... x n x k, where "..." stands for the indices of the
// batch, which may be any number or none. A status is 0, or counts from 1 to the first pivot that
// is zero or not finite. The calls do not block. They throw Error if the extents disagree, or if an
// output overlaps another argument.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/systems.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

/// Replaces each of Bs by the X with A X = B, or by NaN where the status is not 0.
template <class Exec, class As, class Bs, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_solve(const Exec& exec, const As& as, const Bs& bs, const Status& status,
                   Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_solve", "As", As);
  VIEWKIT_ASSERT_SIDES("viewkit::batched_solve", "Bs", Bs, As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_solve", "Bs", Bs);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_solve", "status", Status, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_solve", "every View", Exec, As, Bs, Status);
  using T = detail::KernelElementOf<As>;
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_solve", input("As", as, Side::n, Side::n),
                         output("Bs", bs, Side::n, Side::any), output("status", status));
  const auto& [a, b, s] = call.operands;
  call.run(Systems<T>::batch(call.shape, Method::lu, Job::solve, a, b, {}, s), arithmetic);
}

/// Writes the inverse of each of As, or NaN where the status is not 0.
template <class Exec, class As, class Inverses, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_inverse(const Exec& exec, const As& as, const Inverses& inverses, const Status& status,
                     Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_inverse", "As", As);
  VIEWKIT_ASSERT_RESULTS("viewkit::batched_inverse", "inverses", Inverses, As);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_inverse", "status", Status, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_inverse", "every View", Exec, As, Inverses, Status);
  using T = detail::KernelElementOf<As>;
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_inverse", input("As", as, Side::n, Side::n),
                         output("inverses", inverses, Side::n, Side::n), output("status", status));
  const auto& [a, x, s] = call.operands;
  call.run(Systems<T>::batch(call.shape, Method::lu, Job::invert, a, x, {}, s), arithmetic);
}

/// Writes the determinant of each of As, or NaN if the matrix is not finite. Only a result that is
/// out of range overflows or underflows.
template <class Exec, class As, class Determinants, detail::IfExecutionSpace<Exec> = 0>
void batched_determinant(const Exec& exec, const As& as, const Determinants& determinants,
                         Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_determinant", "As", As);
  VIEWKIT_ASSERT_ONE_EACH("viewkit::batched_determinant", "determinants", Determinants, As);
  VIEWKIT_ASSERT_SCALARS("viewkit::batched_determinant", "determinants", Determinants, As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_determinant", "determinants", Determinants);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_determinant", "every View", Exec, As, Determinants);
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_determinant", input("As", as, Side::n, Side::n),
                         output("determinants", determinants));
  const auto& [a, d] = call.operands;
  call.run(Determinant<detail::KernelElementOf<As>>::batch(call.shape, a, d), arithmetic);
}

/// Replaces each of As by L and U, as LAPACK's getrf does. Step k exchanged row k with the row
/// pivots(..., k), counted from 0.
template <class Exec, class As, class Pivots, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_lu(const Exec& exec, const As& as, const Pivots& pivots, const Status& status,
                Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_lu", "As", As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_lu", "As", As);
  VIEWKIT_ASSERT_VECTORS("viewkit::batched_lu", "pivots", Pivots, As);
  VIEWKIT_ASSERT_INT("viewkit::batched_lu", "pivots", Pivots);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_lu", "pivots", Pivots);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_lu", "status", Status, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_lu", "every View", Exec, As, Pivots, Status);
  using T = detail::KernelElementOf<As>;
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_lu", output("As", as, Side::n, Side::n),
                         output("pivots", pivots, Side::n), output("status", status));
  const auto& [a, p, s] = call.operands;
  call.run(Systems<T>::batch(call.shape, Method::lu, Job::factor, a, {}, p, s), arithmetic);
}

/// Replaces each of Bs by its solution, using the factors from batched_lu. The solution is NaN
/// where the status was not 0, or where a pivot index is out of range. transposed(LUs) and
/// adjoint(LUs) solve with the transpose and the adjoint of each A.
template <class Exec, class Lus, class Pivots, class Bs, detail::IfExecutionSpace<Exec> = 0>
void batched_lu_solve(const Exec& exec, const Lus& lus, const Pivots& pivots, const Bs& bs,
                      Arithmetic arithmetic = Arithmetic::native) {
  using Stack = detail::ViewOf<Lus>;
  VIEWKIT_ASSERT_STACK("viewkit::batched_lu_solve", "LUs", Stack);
  VIEWKIT_ASSERT_VECTORS("viewkit::batched_lu_solve", "pivots", Pivots, Stack);
  VIEWKIT_ASSERT_INT("viewkit::batched_lu_solve", "pivots", Pivots);
  VIEWKIT_ASSERT_SIDES("viewkit::batched_lu_solve", "Bs", Bs, Stack);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_lu_solve", "Bs", Bs);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_lu_solve", "every View", Exec, Stack, Pivots, Bs);
  using T = detail::KernelElementOf<Stack>;
  using namespace detail::solve;

  const auto given = detail::operand_of(lus);
  const BatchedCall call(exec, "viewkit::batched_lu_solve",
                         input("LUs", given.view, Side::n, Side::n),
                         input("pivots", pivots, Side::n), output("Bs", bs, Side::n, Side::any));
  const auto& [a, p, b] = call.operands;
  if (given.is_transposed || (given.is_conjugated && detail::is_complex<T>)) {
    call.run(Substitution<T>::lu(call.shape, a, b, p, given.is_transposed, given.is_conjugated),
             arithmetic);
  } else {
    call.run(Systems<T>::batch(call.shape, Method::lu, Job::substitute, a, b, p, {}), arithmetic);
  }
}

template <class As, class Bs, class Status, detail::IfNotExecutionSpace<As> = 0>
void batched_solve(const As& as, const Bs& bs, const Status& status,
                   Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_solve(detail::default_instance<As>(), as, bs, status, arithmetic);
}

template <class As, class Inverses, class Status, detail::IfNotExecutionSpace<As> = 0>
void batched_inverse(const As& as, const Inverses& inverses, const Status& status,
                     Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_inverse(detail::default_instance<As>(), as, inverses, status, arithmetic);
}

template <class As, class Determinants, detail::IfNotExecutionSpace<As> = 0>
void batched_determinant(const As& as, const Determinants& determinants,
                         Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_determinant(detail::default_instance<As>(), as, determinants, arithmetic);
}

template <class As, class Pivots, class Status, detail::IfNotExecutionSpace<As> = 0>
void batched_lu(const As& as, const Pivots& pivots, const Status& status,
                Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_lu(detail::default_instance<As>(), as, pivots, status, arithmetic);
}

template <class Lus, class Pivots, class Bs, detail::IfNotExecutionSpace<Lus> = 0>
void batched_lu_solve(const Lus& lus, const Pivots& pivots, const Bs& bs,
                      Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_lu_solve(detail::default_instance<detail::ViewOf<Lus>>(), lus, pivots, bs,
                            arithmetic);
}

VIEWKIT_EXPLAIN_MISSING_STATUS(batched_solve, 2)
VIEWKIT_EXPLAIN_MISSING_STATUS(batched_inverse, 2)
VIEWKIT_EXPLAIN_MISSING_STATUS(batched_lu, 2)

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
