// Sums of elements, which are real, complex, half-precision or integer. Half precision is returned
// as float, and integers as 64 bits that wrap.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/detail/reduce/store.hpp>

namespace viewkit {

/// The sum of the elements of a View of any rank, and 0 for an empty one. Waits for `exec`.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
auto sum(const Exec& exec, const View& v, Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_NUMBERS("viewkit::sum", View);
  VIEWKIT_ASSERT_REACHES("viewkit::sum", "v", Exec, View);
  const detail::Call call(exec, "viewkit::sum", v);
  return detail::reduce::sum_total(exec, detail::reduce::terms_of(v), summation)
      .template value<detail::reduce::ResultOf<detail::ElementOf<View>>>();
}

template <class View>
auto sum(const View& v, Summation summation = Summation::fast) {
  return viewkit::sum(detail::default_instance<View>(), v, summation);
}

/// The same into a rank-0 View. Does not block, unless `result` is host memory that `exec` cannot
/// write. Throws Error if `result` is an element of v.
template <class Exec, class View, class Result, detail::IfExecutionSpace<Exec> = 0>
void sum(const Exec& exec, const View& v, const Result& result,
         Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_NUMBERS("viewkit::sum", View);
  VIEWKIT_ASSERT_OUTPUT("viewkit::sum", "result", Result, View, View);
  VIEWKIT_ASSERT_RESULT("viewkit::sum", Exec, Result);
  VIEWKIT_ASSERT_REACHES("viewkit::sum", "v", Exec, View);
  const detail::Call call(exec, "viewkit::sum", v, result);
  detail::require_rank("viewkit::sum", "result", result, 0);
  detail::require_separate_output("viewkit::sum", detail::Argument("result", result),
                                  detail::Argument("v", v));
  const auto terms = reduce::terms_of(v);
  if constexpr (reduce::is_stored_by_kernel<Exec, Result>) {
    reduce::sums_along(exec, reduce::axes_problem(terms, reduce::all_axes, {}),
                       reduce::rounded_into(result), summation);
  } else {
    using T = detail::KernelElementOf<View>;
    using Wide = reduce::SummedAs<T, detail::ElementOf<Result>>;
    reduce::store_on_host(result, reduce::sum_total<Exec, T, Wide>(exec, terms, summation));
  }
}

template <class View, class Result, detail::IfNotExecutionSpace<View> = 0>
void sum(const View& v, const Result& result, Summation summation = Summation::fast) {
  viewkit::sum(detail::default_instance<View>(), v, result, summation);
}

/// Over some axes; `out` has the remaining ones, in order. Does not block. Throws Error if an axis
/// is repeated or missing, or if `out` has other extents or overlaps v.
template <class Exec, class View, class Out, detail::IfExecutionSpace<Exec> = 0>
void sum(const Exec& exec, const View& v, const Along& axes, const Out& out,
         Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_NUMBERS("viewkit::sum", View);
  VIEWKIT_ASSERT_OUTPUT("viewkit::sum", "out", Out, View, View);
  VIEWKIT_ASSERT_REACHES("viewkit::sum", "v and out", Exec, View, Out);
  const detail::Call call(exec, "viewkit::sum", v, out);
  reduce::require_reduction("viewkit::sum", axes, detail::Argument("out", out),
                            detail::Argument("v", v));
  reduce::sums_along(exec, reduce::problem_along(axes, detail::shape_of(out), v),
                     reduce::rounded_into(out), summation);
}

template <class View, class Out>
void sum(const View& v, const Along& axes, const Out& out, Summation summation = Summation::fast) {
  viewkit::sum(detail::default_instance<View>(), v, axes, out, summation);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
