// sum, dot and minmax along axes, from the descriptors on.
#pragma once

#include <viewkit/detail/reduce/device_axes.hpp>
#include <viewkit/detail/reduce/host_axes.hpp>
#include <viewkit/detail/reduce/host_total.hpp>
#include <viewkit/detail/reduce/interval.hpp>
#include <viewkit/detail/reduce/rules.hpp>

namespace viewkit::detail::reduce {

/// Does not block.
template <AxesForm form = AxesForm::any, class Exec, class Rule, class X, class Y, class Results>
void reduce_axes(const Exec& exec, const char* label, const Rule& rule,
                 const AxesProblem<X, Y>& problem, const Results& results) {
  if (problem.kept.size() == 0) return;
  if constexpr (runs_on_host<Exec>) {
    if constexpr (form == AxesForm::any && is_complex<X> == is_complex<Y>) {
      if (problem.kept.size() == 1)
        return results({}, host_total(exec, label, rule, problem.reduced, problem.x, problem.y));
    }
    host_axes(exec, label, rule, problem, results);
  } else {
    device_axes<form>(exec, label, rule, problem, results, Backend<Exec>::multiprocessors(exec));
  }
}

/// The element type of a rule for Ts. A CPU's SIMD kernels take no 16-bit numbers.
template <class Exec, class T>
using RuleElement = std::conditional_t<runs_on_host<Exec> && is_known_half<T>, float, T>;

template <class Exec, class T, class Out = T>
void sums_along(const Exec& exec, const AxesProblem<T>& problem, const Rounded<Out>& results,
                Summation summation) {
  using Wide = RuleElement<Exec, SummedAs<T, Out>>;
  with_sum<Wide>("viewkit::sum", summation, [&](auto empty) {
    constexpr const char* label = "viewkit::sum::along";
    if constexpr (runs_on_host<Exec> && !std::is_same_v<Wide, T>) {
      // The SIMD kernels for many outputs need a block of widened elements.
      if (is_known_half<T> || !problem.runs_along_memory())
        return reduce_axes(exec, label, Elements<decltype(empty), Wide>(), problem, results);
    }
    reduce_axes(exec, label, Elements<decltype(empty), T>(), problem, results);
  });
}

template <class Exec, class X, class Out = X, class Y = X>
void dots_along(const Exec& exec, const char* label, const AxesProblem<X, Y>& problem,
                const Rounded<Out>& results, Summation summation) {
  using T = RuleElement<Exec, KernelType<typename Common<X, Y, Out>::type>>;
  with_sum<T>(label, summation, [&](auto empty) {
    reduce_axes(exec, label, Products<decltype(empty), T>(), problem, results);
  });
}

/// The strides of y are those of the maxima.
template <class Exec, class T>
void intervals_along(const Exec& exec, const AxesProblem<T>& problem,
                     const StoreInterval<T>& results) {
  reduce_axes(exec, "viewkit::minmax::along", IntervalRule<T>(), problem, results);
}

VIEWKIT_FOR_SCALARS(extern template, sums_along)
VIEWKIT_FOR_SCALARS(extern template, dots_along)
VIEWKIT_FOR_SPACES_WITH(extern template, intervals_along, float)
VIEWKIT_FOR_SPACES_WITH(extern template, intervals_along, double)

}  // namespace viewkit::detail::reduce
