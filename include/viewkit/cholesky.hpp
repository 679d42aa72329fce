// Small Hermitian positive definite systems, by Cholesky factorisation.
//
// As is ... x n x n, and Bs ... x n or ... x n x k, where "..." stands for the indices of the
// batch, which may be any number or none. Nothing above a diagonal is read or written. The calls do
// not block. They throw Error if the extents disagree, or if an output overlaps another argument.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/systems.hpp>

namespace viewkit {

/// Replaces each lower triangle by the L with A = L L^H. A status is 0, or counts from 1 to the
/// first pivot that is not positive or not finite.
template <class Exec, class As, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_cholesky(const Exec& exec, const As& as, const Status& status,
                      Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_cholesky", "As", As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_cholesky", "As", As);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_cholesky", "status", Status, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_cholesky", "every View", Exec, As, Status);
  using T = detail::KernelElementOf<As>;
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_cholesky", output("As", as, Side::n, Side::n),
                         output("status", status));
  const auto& [a, s] = call.operands;
  call.run(Systems<T>::batch(call.shape, Method::cholesky, Job::factor, a, {}, {}, s), arithmetic);
}

/// Replaces each of Bs by its solution, using the factors from batched_cholesky. The solution is
/// NaN where the status was not 0.
template <class Exec, class Ls, class Bs, detail::IfExecutionSpace<Exec> = 0>
void batched_cholesky_solve(const Exec& exec, const Ls& ls, const Bs& bs,
                            Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_cholesky_solve", "Ls", Ls);
  VIEWKIT_ASSERT_SIDES("viewkit::batched_cholesky_solve", "Bs", Bs, Ls);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_cholesky_solve", "Bs", Bs);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_cholesky_solve", "every View", Exec, Ls, Bs);
  using T = detail::KernelElementOf<Ls>;
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_cholesky_solve", input("Ls", ls, Side::n, Side::n),
                         output("Bs", bs, Side::n, Side::any));
  const auto& [l, b] = call.operands;
  call.run(Systems<T>::batch(call.shape, Method::cholesky, Job::substitute, l, b, {}, {}),
           arithmetic);
}

template <class As, class Status, detail::IfNotExecutionSpace<As> = 0>
void batched_cholesky(const As& as, const Status& status,
                      Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_cholesky(detail::default_instance<As>(), as, status, arithmetic);
}

template <class Ls, class Bs, detail::IfNotExecutionSpace<Ls> = 0>
void batched_cholesky_solve(const Ls& ls, const Bs& bs,
                            Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_cholesky_solve(detail::default_instance<Ls>(), ls, bs, arithmetic);
}

VIEWKIT_EXPLAIN_MISSING_STATUS(batched_cholesky, 1)

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
