// QR factorisations of small matrices, and products with their Q.
//
// As is ... x m x n, and taus ... x min(m, n), where "..." stands for the indices of the batch,
// which may be any number or none. The calls do not block. They throw Error if the extents
// disagree, or if an output overlaps another argument.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/qr.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

/// Replaces each of As by R and the reflections of Q, as LAPACK's geqrf does.
template <class Exec, class As, class Taus, detail::IfExecutionSpace<Exec> = 0>
void batched_qr(const Exec& exec, const As& as, const Taus& taus,
                Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_qr", "As", As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_qr", "As", As);
  VIEWKIT_ASSERT_VECTORS("viewkit::batched_qr", "taus", Taus, As);
  VIEWKIT_ASSERT_SCALARS("viewkit::batched_qr", "taus", Taus, As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_qr", "taus", Taus);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_qr", "every View", Exec, As, Taus);
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_qr", output("As", as, Side::m, Side::n),
                         output("taus", taus, Side::k));
  const auto& [a, t] = call.operands;
  call.run(Qr<detail::KernelElementOf<As>>::batch(call.shape, a, t), arithmetic);
}

/// The same with column pivoting, as geqp3. Column order(..., j) of A, from 0, became column j.
template <class Exec, class As, class Taus, class Order, detail::IfExecutionSpace<Exec> = 0>
void batched_qr(const Exec& exec, const As& as, const Taus& taus, const Order& order,
                Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_qr", "As", As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_qr", "As", As);
  VIEWKIT_ASSERT_VECTORS("viewkit::batched_qr", "taus", Taus, As);
  VIEWKIT_ASSERT_SCALARS("viewkit::batched_qr", "taus", Taus, As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_qr", "taus", Taus);
  VIEWKIT_ASSERT_VECTORS("viewkit::batched_qr", "order", Order, As);
  VIEWKIT_ASSERT_INT("viewkit::batched_qr", "order", Order);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_qr", "order", Order);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_qr", "every View", Exec, As, Taus, Order);
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_qr", output("As", as, Side::m, Side::n),
                         output("taus", taus, Side::k), output("order", order, Side::n));
  const auto& [a, t, o] = call.operands;
  call.run(Qr<detail::KernelElementOf<As>>::batch(call.shape, a, t, &o), arithmetic);
}

/// Replaces each of Bs, ... x m [x k], by Q B. With adjoint(QRs) it becomes Q^H B, and with
/// transposed(QRs) Q^T B.
template <class Exec, class Qrs, class Taus, class Bs, detail::IfExecutionSpace<Exec> = 0>
void batched_apply_q(const Exec& exec, const Qrs& qrs, const Taus& taus, const Bs& bs,
                     Arithmetic arithmetic = Arithmetic::native) {
  using Stack = detail::ViewOf<Qrs>;
  VIEWKIT_ASSERT_STACK("viewkit::batched_apply_q", "QRs", Stack);
  VIEWKIT_ASSERT_VECTORS("viewkit::batched_apply_q", "taus", Taus, Stack);
  VIEWKIT_ASSERT_SCALARS("viewkit::batched_apply_q", "taus", Taus, Stack);
  VIEWKIT_ASSERT_SIDES("viewkit::batched_apply_q", "Bs", Bs, Stack);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_apply_q", "Bs", Bs);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_apply_q", "every View", Exec, Stack, Taus, Bs);
  using T = detail::KernelElementOf<Stack>;
  using namespace detail::solve;

  const auto given = detail::operand_of(qrs);
  const BatchedCall call(exec, "viewkit::batched_apply_q",
                         input("QRs", given.view, Side::m, Side::n), input("taus", taus, Side::k),
                         output("Bs", bs, Side::m, Side::any));
  const auto& [a, t, b] = call.operands;
  call.run(ApplyQ<T>::batch(call.shape, a, t, b, given.is_transposed, given.is_conjugated),
           arithmetic);
}

template <class As, class Taus, detail::IfNotExecutionSpace<As> = 0>
void batched_qr(const As& as, const Taus& taus, Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_qr(detail::default_instance<As>(), as, taus, arithmetic);
}

template <class As, class Taus, class Order, detail::IfNotExecutionSpace<As> = 0>
void batched_qr(const As& as, const Taus& taus, const Order& order,
                Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_qr(detail::default_instance<As>(), as, taus, order, arithmetic);
}

template <class Qrs, class Taus, class Bs, detail::IfNotExecutionSpace<Qrs> = 0>
void batched_apply_q(const Qrs& qrs, const Taus& taus, const Bs& bs,
                     Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_apply_q(detail::default_instance<detail::ViewOf<Qrs>>(), qrs, taus, bs,
                           arithmetic);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
