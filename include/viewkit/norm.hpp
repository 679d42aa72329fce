// Norms of a View of any rank, which overflow or underflow only if their result does. A NaN among
// the elements gives NaN, and an empty View 0.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/detail/reduce/store.hpp>
#include <viewkit/detail/vector/in_kernel_norm.hpp>

namespace viewkit {

/// Over all elements. Waits for `exec`.
template <class Exec, class X, detail::IfExecutionSpace<Exec> = 0>
auto norm(const Exec& exec, const X& x, Norm kind = Norm::two,
          Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_BLAS_VIEW("viewkit::norm", "x", X);
  VIEWKIT_ASSERT_REACHES("viewkit::norm", "x", Exec, X);
  const detail::Call call(exec, "viewkit::norm", x);
  return detail::vector::norm_total(exec, detail::reduce::terms_of(x), kind, summation)
      .template value<detail::RealOf<detail::ElementOf<X>>>();
}

template <class X, detail::IfNotExecutionSpace<X> = 0>
auto norm(const X& x, Norm kind = Norm::two, Summation summation = Summation::fast) {
  return viewkit::norm(detail::default_instance<X>(), x, kind, summation);
}

/// The same into a rank-0 View. Does not block, unless `result` is host memory that `exec` cannot
/// write. Throws Error if `result` is an element of x.
template <class Exec, class X, class Result, detail::IfExecutionSpace<Exec> = 0>
void norm(const Exec& exec, const X& x, const Result& result, Norm kind = Norm::two,
          Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_BLAS_VIEW("viewkit::norm", "x", X);
  VIEWKIT_ASSERT_NORM_OUTPUT("viewkit::norm", "result", Result);
  VIEWKIT_ASSERT_RESULT("viewkit::norm", Exec, Result);
  VIEWKIT_ASSERT_REACHES("viewkit::norm", "x", Exec, X);
  const detail::Call call(exec, "viewkit::norm", x, result);
  detail::require_rank("viewkit::norm", "result", result, 0);
  detail::require_separate_output("viewkit::norm", detail::Argument("result", result),
                                  detail::Argument("x", x));
  const auto terms = reduce::terms_of(x);
  if constexpr (reduce::is_stored_by_kernel<Exec, Result>) {
    detail::vector::norms_along(exec, reduce::axes_problem(terms, reduce::all_axes, {}),
                                reduce::rounded_into(result), kind, summation);
  } else {
    using T = detail::KernelElementOf<X>;
    using Modulus = detail::vector::ModulusFor<T, detail::ElementOf<Result>>;
    reduce::store_on_host(
        result, detail::vector::norm_total<Exec, T, Modulus>(exec, terms, kind, summation));
  }
}

template <class X, class Result, detail::IfNotExecutionSpace<X> = 0>
void norm(const X& x, const Result& result, Norm kind = Norm::two,
          Summation summation = Summation::fast) {
  viewkit::norm(detail::default_instance<X>(), x, result, kind, summation);
}

/// Over some axes; `out` has the remaining ones, in order. Does not block. Throws Error if an axis
/// is repeated or missing, or if `out` has other extents or overlaps x.
template <class Exec, class X, class Out, detail::IfExecutionSpace<Exec> = 0>
void norm(const Exec& exec, const X& x, const Along& axes, const Out& out, Norm kind = Norm::two,
          Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_BLAS_VIEW("viewkit::norm", "x", X);
  VIEWKIT_ASSERT_NORM_OUTPUT("viewkit::norm", "out", Out);
  VIEWKIT_ASSERT_REACHES("viewkit::norm", "x and out", Exec, X, Out);
  const detail::Call call(exec, "viewkit::norm", x, out);
  reduce::require_reduction("viewkit::norm", axes, detail::Argument("out", out),
                            detail::Argument("x", x));
  detail::vector::norms_along(exec, reduce::problem_along(axes, detail::shape_of(out), x),
                              reduce::rounded_into(out), kind, summation);
}

template <class X, class Out>
void norm(const X& x, const Along& axes, const Out& out, Norm kind = Norm::two,
          Summation summation = Summation::fast) {
  viewkit::norm(detail::default_instance<X>(), x, axes, out, kind, summation);
}

namespace serial {

/// norm by the calling thread, inside a kernel.
template <class X>
KOKKOS_FORCEINLINE_FUNCTION auto norm(const X& x, Norm kind = Norm::two,
                                      Summation summation = Summation::fast) {
  return detail::vector::kernel_norm(detail::OneThread(), detail::view_of(x), kind, summation);
}

}  // namespace serial

namespace team {

/// norm by a whole team, inside a kernel. Every thread must call it, and gets the result.
template <class Member, class X>
KOKKOS_FORCEINLINE_FUNCTION auto norm(const Member& team, const X& x, Norm kind = Norm::two,
                                      Summation summation = Summation::fast) {
  return detail::vector::kernel_norm(detail::whole_team(team), detail::view_of(x), kind, summation);
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
