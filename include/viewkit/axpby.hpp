// Updates of a View of any rank, with the same bits on every backend and under any compiler flags.
// A factor is a number or a rank-0 View. An operand whose factor is 0 is not read.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/detail/vector/axpby.hpp>

#define VIEWKIT_ASSERT_UPDATED(function, name, Y)                                             \
  VIEWKIT_ASSERT_BLAS_VIEW(function, name, Y);                                                \
  static_assert(detail::is_writable<Y> && !detail::is_atomic<Y>,                              \
                function ": " name " must have neither const elements nor the Atomic trait"); \
  VIEWKIT_ASSERT_FACTOR(function, "alpha", Alpha, detail::ElementOf<Y>)

#define VIEWKIT_ASSERT_AXPBY(function)                \
  VIEWKIT_ASSERT_UPDATED(function, "y", Y);           \
  VIEWKIT_ASSERT_OPERANDS(function, "x and y", X, Y); \
  VIEWKIT_ASSERT_FACTOR(function, "beta", Beta, detail::ElementOf<Y>)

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

/// y = alpha x + beta y. Does not block. Throws Error if the extents differ, or if y overlaps
/// itself, a factor, or an x that is not the very same elements.
template <class Exec, class Alpha, class X, class Beta, class Y, detail::IfExecutionSpace<Exec> = 0>
void axpby(const Exec& exec, const Alpha& alpha, const X& x, const Beta& beta, const Y& y) {
  using detail::Argument, detail::vector::reaches_factor;
  VIEWKIT_ASSERT_AXPBY("viewkit::axpby");
  static_assert(
      detail::can_access<Exec, X, Y> && reaches_factor<Exec, Alpha> && reaches_factor<Exec, Beta>,
      "viewkit::axpby: the execution space must have access to every View");
  constexpr const char* function = "viewkit::axpby";
  const detail::Call call(exec, function, alpha, x, beta, y);
  detail::reduce::require_same_extents(function, x, y);
  const auto update = detail::vector::update_of(alpha, x, beta, y);
  if (update.is_in_place()) {
    detail::require_separate_output(function, Argument("y", y));
  } else {
    detail::require_separate_output(function, Argument("y", y), Argument("x", x));
  }
  detail::vector::require_factor(function, Argument("y", y), "alpha", alpha);
  detail::vector::require_factor(function, Argument("y", y), "beta", beta);
  detail::vector::run_update(exec, function, update);
}

template <class Alpha, class X, class Beta, class Y>
void axpby(const Alpha& alpha, const X& x, const Beta& beta, const Y& y) {
  viewkit::axpby(detail::default_instance<X>(), alpha, x, beta, y);
}

// A kernel cannot throw, so there the caller answers for the extents and for overlaps.

namespace serial {

/// scale by the calling thread.
template <class Alpha, class X>
KOKKOS_FUNCTION void scale(const Alpha& alpha, const X& x) {
  VIEWKIT_ASSERT_UPDATED("viewkit::serial::scale", "x", X);
  detail::vector::nested_update(detail::reduce::OneThread(),
                                detail::vector::update_of(alpha, x, 0, x));
}

/// axpby by the calling thread.
template <class Alpha, class X, class Beta, class Y>
KOKKOS_FUNCTION void axpby(const Alpha& alpha, const X& x, const Beta& beta, const Y& y) {
  VIEWKIT_ASSERT_AXPBY("viewkit::serial::axpby");
  detail::vector::nested_update(detail::reduce::OneThread(),
                                detail::vector::update_of(alpha, x, beta, y));
}

}  // namespace serial

namespace team {

/// scale by a whole team, every thread of which must call it. Ends with a team barrier.
template <class Member, class Alpha, class X>
KOKKOS_FUNCTION void scale(const Member& team, const Alpha& alpha, const X& x) {
  VIEWKIT_ASSERT_UPDATED("viewkit::team::scale", "x", X);
  detail::vector::nested_update(detail::reduce::WholeTeam<Member>{team},
                                detail::vector::update_of(alpha, x, 0, x));
}

/// axpby by a whole team, every thread of which must call it. Ends with a team barrier.
template <class Member, class Alpha, class X, class Beta, class Y>
KOKKOS_FUNCTION void axpby(const Member& team, const Alpha& alpha, const X& x, const Beta& beta,
                           const Y& y) {
  VIEWKIT_ASSERT_AXPBY("viewkit::team::axpby");
  detail::vector::nested_update(detail::reduce::WholeTeam<Member>{team},
                                detail::vector::update_of(alpha, x, beta, y));
}

}  // namespace team
}  // namespace viewkit

#undef VIEWKIT_ASSERT_UPDATED
#undef VIEWKIT_ASSERT_AXPBY

#include <viewkit/detail/core/epilogue.hpp>
