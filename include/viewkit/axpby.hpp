// Updates of a View of any rank. A factor is a number or a rank-0 View. An operand whose factor is
// 0 is not read. From the host they have the same bits on every backend and under any compiler
// flags.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/vector/in_kernel_axpby.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

/// x = alpha x. Does not block. Throws Error if x overlaps itself or alpha.
template <class Exec, class Alpha, class X, detail::IfExecutionSpace<Exec> = 0>
void scale(const Exec& exec, const Alpha& alpha, const X& x) {
  VIEWKIT_ASSERT_UPDATED("viewkit::scale", "x", X);
  static_assert(detail::can_access<Exec, X> && detail::vector::reaches_factor<Exec, Alpha>,
                "viewkit::scale: the execution space must have access to every View");
  constexpr const char* function = "viewkit::scale";
  const detail::Call call(exec, function, alpha, x);
  detail::require_separate_output(function, detail::Argument("x", x));
  detail::vector::require_factor(function, detail::Argument("x", x), "alpha", alpha);
  detail::vector::run_update(exec, function, detail::vector::update_of(alpha, x, 0, x));
}

template <class Alpha, class X>
void scale(const Alpha& alpha, const X& x) {
  viewkit::scale(detail::default_instance<X>(), alpha, x);
}

/// y = alpha x + beta y, where x may be `transposed` or `adjoint`. Does not block. Throws Error if
/// the extents differ, or if y overlaps itself, a factor, or an x that is not the very same
/// elements.
template <class Exec, class Alpha, class X, class Beta, class Y, detail::IfExecutionSpace<Exec> = 0>
void axpby(const Exec& exec, const Alpha& alpha, const X& x, const Beta& beta, const Y& y) {
  using detail::Argument, detail::vector::reaches_factor;
  VIEWKIT_ASSERT_AXPBY("viewkit::axpby");
  static_assert(detail::can_access<Exec, detail::ViewOf<X>, Y> && reaches_factor<Exec, Alpha> &&
                    reaches_factor<Exec, Beta>,
                "viewkit::axpby: the execution space must have access to every View");
  constexpr const char* function = "viewkit::axpby";
  const auto operand = detail::operand_of(x);
  const detail::Call call(exec, function, alpha, operand.view, beta, y);
  const auto update = detail::vector::update_of(alpha, x, beta, y);
  if (!update.x.shape.has_extents_of(update.y.shape)) {
    detail::fail(function, detail::operand_text("x", operand), " and ",
                 detail::argument_text("y", y), " must have the same ",
                 operand.rank() == 1 && detail::rank_in(y) == 1 ? "length" : "extents");
  }
  if (update.is_in_place()) {
    detail::require_separate_output(function, Argument("y", y));
  } else {
    detail::require_separate_output(function, Argument("y", y), Argument("x", operand.view));
  }
  detail::vector::require_factor(function, Argument("y", y), "alpha", alpha);
  detail::vector::require_factor(function, Argument("y", y), "beta", beta);
  detail::vector::run_update(exec, function, update);
}

template <class Alpha, class X, class Beta, class Y>
void axpby(const Alpha& alpha, const X& x, const Beta& beta, const Y& y) {
  viewkit::axpby(detail::default_instance<detail::ViewOf<X>>(), alpha, x, beta, y);
}

// In a kernel, operands may be arrays, and the caller answers for overlaps. The arithmetic is the
// caller's compiler's, unless it is `reproducible`, which gives the bits of a call from the host.

namespace serial {

/// scale by the calling thread.
template <class Alpha, class X>
KOKKOS_FORCEINLINE_FUNCTION void scale(const Alpha& alpha, X&& x,
                                       Arithmetic arithmetic = Arithmetic::native) {
  detail::vector::kernel_scale(detail::OneThread(), alpha, detail::view_of(x), arithmetic);
}

/// axpby by the calling thread.
template <class Alpha, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void axpby(const Alpha& alpha, const X& x, const Beta& beta, Y&& y,
                                       Arithmetic arithmetic = Arithmetic::native) {
  using detail::view_of;
  detail::vector::kernel_axpby(detail::OneThread(), alpha, view_of(x), beta, view_of(y),
                               arithmetic);
}

}  // namespace serial

namespace team {

/// scale by a whole team, every thread of which must call it. Ends with a team barrier.
template <class Member, class Alpha, class X>
KOKKOS_FORCEINLINE_FUNCTION void scale(const Member& team, const Alpha& alpha, X&& x,
                                       Arithmetic arithmetic = Arithmetic::native) {
  detail::vector::kernel_scale(detail::whole_team(team), alpha, detail::view_of(x), arithmetic);
}

/// axpby by a whole team, every thread of which must call it. Ends with a team barrier.
template <class Member, class Alpha, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void axpby(const Member& team, const Alpha& alpha, const X& x,
                                       const Beta& beta, Y&& y,
                                       Arithmetic arithmetic = Arithmetic::native) {
  using detail::view_of;
  detail::vector::kernel_axpby(detail::whole_team(team), alpha, view_of(x), beta, view_of(y),
                               arithmetic);
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
