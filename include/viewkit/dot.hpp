// Scalar products and sums. Elements are real, complex, half-precision or integer. Half precision
// is returned as float, and integers as 64 bits that wrap.
#pragma once

#include <viewkit/detail/reduce/check_offsets.hpp>
#include <viewkit/detail/reduce/nested.hpp>
#include <viewkit/detail/reduce/rows.hpp>
#include <viewkit/detail/reduce/segments.hpp>
#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/detail/reduce/totals.hpp>
#include <viewkit/reproducible.hpp>
#include <viewkit/summation.hpp>

namespace viewkit {

/// The sum of conj(x(i)) y(i), and 0 for empty Views. Waits for `exec`. Throws Error if the
/// lengths differ.
template <class Exec, class X, class Y, detail::IfExecutionSpace<Exec> = 0>
auto dot(const Exec& exec, const X& x, const Y& y, Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_OPERANDS("viewkit::dot", "x and y", X, Y, 1);
  VIEWKIT_ASSERT_REACHES("viewkit::dot", "x and y", Exec, X, Y);
  using T = const detail::KernelElementOf<X>;
  const detail::Call call(exec, "viewkit::dot", x, y);
  detail::reduce::require_same_length("viewkit::dot", x, y);
  return detail::reduce::dot_total(exec, detail::vector_of<T>(x), detail::vector_of<T>(y),
                                   summation)
      .template value<detail::reduce::ResultOf<detail::ElementOf<X>>>();
}

template <class X, class Y, detail::IfNotExecutionSpace<X> = 0>
auto dot(const X& x, const Y& y, Summation summation = Summation::fast) {
  return viewkit::dot(detail::default_instance<X>(), x, y, summation);
}

/// The same into a rank-0 View. Does not block, unless `result` is host memory that `exec` cannot
/// write. Throws Error if `result` is an element of x or y too.
template <class Exec, class X, class Y, class Result, detail::IfExecutionSpace<Exec> = 0>
void dot(const Exec& exec, const X& x, const Y& y, const Result& result,
         Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_OPERANDS("viewkit::dot", "x and y", X, Y, 1);
  VIEWKIT_ASSERT_OUTPUT("viewkit::dot", "result", Result, X, 0);
  VIEWKIT_ASSERT_REACHES("viewkit::dot", "x and y", Exec, X, Y);
  using T = const detail::KernelElementOf<X>;
  const detail::Call call(exec, "viewkit::dot", x, y, result);
  detail::reduce::require_same_length("viewkit::dot", x, y);
  if (!result.data()) detail::fail("viewkit::dot", "result must be allocated");
  detail::require_separate_output("viewkit::dot", detail::Argument("result", result),
                                  detail::Argument("x", x), detail::Argument("y", y));

  const auto xs = detail::vector_of<T>(x);
  const auto ys = detail::vector_of<T>(y);
  if constexpr (detail::can_access<Exec, Result>) {
    static_assert(detail::can_compute_all<Exec, Result>, "viewkit::dot: a GPU has no long double");
    using Out = detail::KernelElementOf<Result>;
    detail::reduce::dot_into(exec, xs, ys, reinterpret_cast<Out*>(result.data()), summation);
  } else {
    static_assert(detail::can_access<Kokkos::DefaultHostExecutionSpace, Result>,
                  "viewkit::dot: the execution space or the host must have access to result");
    *result.data() = detail::reduce::dot_total(exec, xs, ys, summation)
                         .template value<detail::ElementOf<Result>>();
  }
}

template <class X, class Y, class Result, detail::IfNotExecutionSpace<X> = 0>
void dot(const X& x, const Y& y, const Result& result, Summation summation = Summation::fast) {
  viewkit::dot(detail::default_instance<X>(), x, y, result, summation);
}

/// out(i) = the dot of row i of xs and row i of ys. Does not block. Throws Error if xs and ys
/// differ in shape, or out does not have an element for each row or overlaps them.
template <class Exec, class Xs, class Ys, class Out, detail::IfExecutionSpace<Exec> = 0>
void batched_dot(const Exec& exec, const Xs& xs, const Ys& ys, const Out& out,
                 Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_OPERANDS("viewkit::batched_dot", "xs and ys", Xs, Ys, 2);
  VIEWKIT_ASSERT_OUTPUT("viewkit::batched_dot", "out", Out, Xs, 1);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_dot", "xs, ys and out", Exec, Xs, Ys, Out);
  using T = const detail::KernelElementOf<Xs>;
  const detail::Call call(exec, "viewkit::batched_dot", xs, ys, out);
  if (xs.extent(0) != ys.extent(0) || xs.extent(1) != ys.extent(1)) {
    detail::fail("viewkit::batched_dot", detail::argument_text("xs", xs), " and ",
                 detail::argument_text("ys", ys), " must have the same extents");
  }
  if (out.extent(0) != xs.extent(0)) {
    detail::fail("viewkit::batched_dot", detail::argument_text("out", out),
                 " must have one element for each row of ", detail::argument_text("xs", xs));
  }
  detail::require_separate_output("viewkit::batched_dot", detail::Argument("out", out),
                                  detail::Argument("xs", xs), detail::Argument("ys", ys));
  if (out.extent(0) == 0) return;
  detail::reduce::row_dots(exec, detail::matrix_of<T>(xs), detail::matrix_of<T>(ys),
                           detail::vector_of<detail::KernelElementOf<Out>>(out), summation);
}

template <class Xs, class Ys, class Out, detail::IfNotExecutionSpace<Xs> = 0>
void batched_dot(const Xs& xs, const Ys& ys, const Out& out,
                 Summation summation = Summation::fast) {
  viewkit::batched_dot(detail::default_instance<Xs>(), xs, ys, out, summation);
}

/// out(i) = the dot of x and y over [offsets(i), offsets(i + 1)). Does not block. Throws Error if
/// x and y differ in length, offsets is not one longer than out, or out overlaps an input. Offsets
/// are clamped to the length of x; if they decrease, out holds unspecified values. No access is
/// ever out of bounds.
template <class Exec, class X, class Y, class Offsets, class Out,
          detail::IfExecutionSpace<Exec> = 0>
void segmented_dot(const Exec& exec, const X& x, const Y& y, const Offsets& offsets, const Out& out,
                   Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_OPERANDS("viewkit::segmented_dot", "x and y", X, Y, 1);
  VIEWKIT_ASSERT_OUTPUT("viewkit::segmented_dot", "out", Out, X, 1);
  static_assert(detail::reduce::is_offsets_view<Offsets>,
                "viewkit::segmented_dot: offsets must be a rank-1 Kokkos::View of integers");
  VIEWKIT_ASSERT_REACHES("viewkit::segmented_dot", "every View", Exec, X, Y, Offsets, Out);
  using T = const detail::KernelElementOf<X>;
  const detail::Call call(exec, "viewkit::segmented_dot", x, y, offsets, out);
  detail::reduce::require_same_length("viewkit::segmented_dot", x, y);
  if (out.extent(0) == 0 && offsets.extent(0) <= 1) return;
  if (offsets.extent(0) != out.extent(0) + 1) {
    detail::fail("viewkit::segmented_dot", detail::argument_text("offsets", offsets),
                 " must have one element more than ", detail::argument_text("out", out));
  }
  detail::require_separate_output("viewkit::segmented_dot", detail::Argument("out", out),
                                  detail::Argument("x", x), detail::Argument("y", y),
                                  detail::Argument("offsets", offsets));
  detail::reduce::segment_dots(exec, detail::vector_of<T>(x), detail::vector_of<T>(y),
                               detail::reduce::offsets_of(offsets, x.extent(0)),
                               detail::vector_of<detail::KernelElementOf<Out>>(out), summation);
}

template <class X, class Y, class Offsets, class Out, detail::IfNotExecutionSpace<X> = 0>
void segmented_dot(const X& x, const Y& y, const Offsets& offsets, const Out& out,
                   Summation summation = Summation::fast) {
  viewkit::segmented_dot(detail::default_instance<X>(), x, y, offsets, out, summation);
}

/// Throws Error, naming the first offender, unless the offsets lie in [0, element_count] and never
/// decrease. Waits for `exec`.
template <class Exec, class Offsets, detail::IfExecutionSpace<Exec> = 0>
void check_offsets(const Exec& exec, const Offsets& offsets, std::size_t element_count) {
  static_assert(detail::reduce::is_offsets_view<Offsets>,
                "viewkit::check_offsets: offsets must be a rank-1 Kokkos::View of integers");
  VIEWKIT_ASSERT_REACHES("viewkit::check_offsets", "offsets", Exec, Offsets);
  const detail::Call call(exec, "viewkit::check_offsets", offsets);
  const std::string fault =
      detail::reduce::fault_in(exec, detail::reduce::offsets_of(offsets, element_count));
  if (!fault.empty())
    detail::fail("viewkit::check_offsets", detail::argument_text("offsets", offsets), ' ', fault);
}

template <class Offsets>
void check_offsets(const Offsets& offsets, std::size_t element_count) {
  viewkit::check_offsets(detail::default_instance<Offsets>(), offsets, element_count);
}

/// The sum of the elements of a View of any rank, and 0 for an empty one. Waits for `exec`.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
auto sum(const Exec& exec, const View& v, Summation summation = Summation::fast) {
  static_assert(detail::reduce::is_view_of_numbers<View>,
                "viewkit::sum: v must be a Kokkos::View of numbers");
  VIEWKIT_ASSERT_REACHES("viewkit::sum", "v", Exec, View);
  const detail::Call call(exec, "viewkit::sum", v);
  return detail::reduce::sum_total(exec, detail::reduce::terms_of(v), summation)
      .template value<detail::reduce::ResultOf<detail::ElementOf<View>>>();
}

template <class View>
auto sum(const View& v, Summation summation = Summation::fast) {
  return viewkit::sum(detail::default_instance<View>(), v, summation);
}

namespace serial {

/// dot by the calling thread, inside a kernel. It cannot throw, so where the lengths differ it
/// stops at the shorter one.
template <class X, class Y>
KOKKOS_FUNCTION auto dot(const X& x, const Y& y, Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_OPERANDS("viewkit::serial::dot", "x and y", X, Y, 1);
  return detail::reduce::nested_dot(detail::reduce::OneThread(), x, y, summation);
}

}  // namespace serial

namespace team {

/// dot by a whole team, inside a kernel. Every thread must call it, and gets the result. Where the
/// lengths differ it stops at the shorter one.
template <class Member, class X, class Y>
KOKKOS_FUNCTION auto dot(const Member& team, const X& x, const Y& y,
                         Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_OPERANDS("viewkit::team::dot", "x and y", X, Y, 1);
  return detail::reduce::nested_dot(detail::reduce::WholeTeam<Member>{team}, x, y, summation);
}

}  // namespace team
}  // namespace viewkit
