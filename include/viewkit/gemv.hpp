// Products of a matrix and a vector: y = alpha A x + beta y.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/gemm/gemv_arithmetic.hpp>
#include <viewkit/detail/gemm/in_kernel_gemv.hpp>
#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

/// y = alpha A x + beta y. A is a View of rank 2, or `transposed` or `adjoint` of one, and a factor
/// is a number or a rank-0 View. A and x may be narrower than y. With beta 0, y is not read; with
/// alpha 0, A and x have no effect. Does not block. Throws Error if the shapes disagree, or if y
/// overlaps an input or itself.
template <class Exec, class Alpha, class A, class X, class Beta, class Y,
          detail::IfExecutionSpace<Exec> = 0>
void gemv(const Exec& exec, const Alpha& alpha, const A& a, const X& x, const Beta& beta,
          const Y& y, Arithmetic arithmetic = Arithmetic::native) {
  using detail::Argument, detail::vector::reaches_factor;
  VIEWKIT_ASSERT_GEMV("viewkit::gemv");
  static_assert(detail::is_floating<detail::ElementOf<Y>>,
                "viewkit::gemv: y must be a Kokkos::View of half precision, float, double or "
                "complex of those two");
  static_assert(detail::can_multiply<detail::ViewOf<A>, X, Y>,
                "viewkit::gemv: A and x must have the element type of y, or a floating-point type "
                "that is narrower");
  static_assert(detail::can_access<Exec, detail::ViewOf<A>, X, Y> && reaches_factor<Exec, Alpha> &&
                    reaches_factor<Exec, Beta>,
                "viewkit::gemv: the execution space must have access to every View");

  constexpr const char* function = "viewkit::gemv";
  const auto operand = detail::operand_of(a);
  const detail::Call call(exec, function, alpha, operand.view, x, beta, y);
  detail::require_rank(function, "A", operand.view, 2);
  detail::require_rank(function, "x", x, 1);
  detail::require_rank(function, "y", y, 1);
  const auto matrix = operand.matrix();
  if (matrix.columns != detail::extent_of(x, 0)) {
    detail::fail(function, detail::argument_text("x", x),
                 " must have one element for each column of ", detail::operand_text("A", operand));
  }
  if (matrix.rows != detail::extent_of(y, 0)) {
    detail::fail(function, detail::argument_text("y", y), " must have one element for each row of ",
                 detail::operand_text("A", operand));
  }
  detail::require_separate_output(function, Argument("y", y), Argument("A", operand.view),
                                  Argument("x", x));
  detail::vector::require_factor(function, Argument("y", y), "alpha", alpha);
  detail::vector::require_factor(function, Argument("y", y), "beta", beta);
  detail::run_gemv_with(arithmetic, exec, detail::gemv_problem(alpha, operand, x, beta, y));
}

template <class Alpha, class A, class X, class Beta, class Y,
          detail::IfNotExecutionSpace<Alpha> = 0>
void gemv(const Alpha& alpha, const A& a, const X& x, const Beta& beta, const Y& y,
          Arithmetic arithmetic = Arithmetic::native) {
  viewkit::gemv(detail::default_instance<detail::ViewOf<A>>(), alpha, a, x, beta, y, arithmetic);
}

// In a kernel, operands may be arrays, and the caller answers for y overlapping nothing.

namespace serial {

/// gemv by the calling thread.
template <class Alpha, class A, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void gemv(const Alpha& alpha, const A& a, const X& x, const Beta& beta,
                                      Y&& y) {
  using detail::view_of;
  detail::kernel_gemv(detail::OneThread(), alpha, view_of(a), view_of(x), beta, view_of(y));
}

}  // namespace serial

namespace team {

/// gemv by a whole team, every thread of which must call it. Ends with a team barrier.
template <class Member, class Alpha, class A, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void gemv(const Member& team, const Alpha& alpha, const A& a,
                                      const X& x, const Beta& beta, Y&& y) {
  using detail::view_of;
  detail::kernel_gemv(detail::whole_team(team), alpha, view_of(a), view_of(x), beta, view_of(y));
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
