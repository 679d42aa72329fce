// Singular value and polar decompositions of small matrices.
//
// As is ... x m x n, and values ... x k with k = min(m, n), where "..." stands for the indices of
// the batch, which may be any number or none. A status is 0, or 1 with NaN for results if the
// matrix is not finite. The calls do not block. They throw Error if the extents disagree, or if an
// output overlaps another argument.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/svd.hpp>

namespace viewkit {

/// Writes the singular values, which are real and in descending order.
template <class Exec, class As, class Values, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_svd(const Exec& exec, const As& as, const Values& values, const Status& status,
                 Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_svd", "As", As);
  VIEWKIT_ASSERT_VALUES("viewkit::batched_svd", Values, As);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_svd", "status", Status, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_svd", "every View", Exec, As, Values, Status);
  using T = detail::KernelElementOf<As>;
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_svd", input("As", as, Side::m, Side::n),
                         output("values", values, Side::k), output("status", status));
  const auto& [a, w, s] = call.operands;
  call.run(Svd<T>::batch(call.shape, a, w, nullptr, nullptr, s, arithmetic), arithmetic);
}

/// A = U diag(values) V^H. Us is ... x m x k and Vs ... x n x k, with orthonormal columns.
template <class Exec, class As, class Values, class Us, class Vs, class Status,
          detail::IfExecutionSpace<Exec> = 0>
void batched_svd(const Exec& exec, const As& as, const Values& values, const Us& us, const Vs& vs,
                 const Status& status, Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_svd", "As", As);
  VIEWKIT_ASSERT_VALUES("viewkit::batched_svd", Values, As);
  VIEWKIT_ASSERT_RESULTS("viewkit::batched_svd", "Us", Us, As);
  VIEWKIT_ASSERT_RESULTS("viewkit::batched_svd", "Vs", Vs, As);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_svd", "status", Status, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_svd", "every View", Exec, As, Values, Us, Vs, Status);
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_svd", input("As", as, Side::m, Side::n),
                         output("values", values, Side::k), output("Us", us, Side::m, Side::k),
                         output("Vs", vs, Side::n, Side::k), output("status", status));
  const auto& [a, w, u, v, s] = call.operands;
  call.run(Svd<detail::KernelElementOf<As>>::batch(call.shape, a, w, &u, &v, s), arithmetic);
}

/// A = Q P for a square A. Q is unitary, and P Hermitian and positive semidefinite.
template <class Exec, class As, class Qs, class Ps, class Status,
          detail::IfExecutionSpace<Exec> = 0>
void batched_polar(const Exec& exec, const As& as, const Qs& qs, const Ps& ps, const Status& status,
                   Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_polar", "As", As);
  VIEWKIT_ASSERT_RESULTS("viewkit::batched_polar", "Qs", Qs, As);
  VIEWKIT_ASSERT_RESULTS("viewkit::batched_polar", "Ps", Ps, As);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_polar", "status", Status, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_polar", "every View", Exec, As, Qs, Ps, Status);
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_polar", input("As", as, Side::n, Side::n),
                         output("Qs", qs, Side::n, Side::n), output("Ps", ps, Side::n, Side::n),
                         output("status", status));
  const auto& [a, q, p, s] = call.operands;
  call.run(Svd<detail::KernelElementOf<As>>::polar(call.shape, a, q, p, s), arithmetic);
}

template <class As, class Values, class Status, detail::IfNotExecutionSpace<As> = 0>
void batched_svd(const As& as, const Values& values, const Status& status,
                 Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_svd(detail::default_instance<As>(), as, values, status, arithmetic);
}

template <class As, class Values, class Us, class Vs, class Status,
          detail::IfNotExecutionSpace<As> = 0>
void batched_svd(const As& as, const Values& values, const Us& us, const Vs& vs,
                 const Status& status, Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_svd(detail::default_instance<As>(), as, values, us, vs, status, arithmetic);
}

template <class As, class Qs, class Ps, class Status, detail::IfNotExecutionSpace<As> = 0>
void batched_polar(const As& as, const Qs& qs, const Ps& ps, const Status& status,
                   Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_polar(detail::default_instance<As>(), as, qs, ps, status, arithmetic);
}

VIEWKIT_EXPLAIN_MISSING_STATUS(batched_svd, 2, 4)
VIEWKIT_EXPLAIN_MISSING_STATUS(batched_polar, 3)

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
