// The least and the greatest element of a View, and where they are.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/reduce/minmax.hpp>
#include <viewkit/detail/reduce/store.hpp>
#include <viewkit/minmax_types.hpp>

namespace viewkit {

/// The extremes of a View of any rank. `how` is a NanPolicy, or a strict weak order `less(a, b)`
/// that `exec` can call, for any copyable element type. Waits for `exec`. Throws Error if the View
/// is empty, or if nothing is left of it after skipping NaN.
template <class Exec, class View, class How = NanPolicy, detail::IfExecutionSpace<Exec> = 0>
auto minmax(const Exec& exec, const View& v, const How& how = NanPolicy::propagate) {
  VIEWKIT_ASSERT_ORDERED("viewkit::minmax", View, How);
  VIEWKIT_ASSERT_REACHES("viewkit::minmax", "v", Exec, View);
  namespace reduce = detail::reduce;
  using T = detail::ElementOf<View>;
  const detail::Call call(exec, "viewkit::minmax", v);
  const auto elements = reduce::elements_of(v);
  if (elements.shape.size() == 0) {
    detail::fail("viewkit::minmax", detail::argument_text("v", v), " must not be empty");
  }

  if constexpr (!std::is_same_v<How, NanPolicy>) {
    const auto found = reduce::ordered_extremes<Exec, T, std::decay_t<How>>(exec, elements, how);
    return MinMax<T>{reduce::fetch<View>(exec, found.min.held),
                     reduce::fetch<View>(exec, found.max.held), found.min.position,
                     found.max.position};
  } else if constexpr (reduce::is_ordered_number<T>) {
    const auto found = reduce::number_extremes(exec, elements).result(how == NanPolicy::propagate);
    if (!found.min.exists()) {
      detail::fail("viewkit::minmax", detail::argument_text("v", v),
                   " holds only NaN, which NanPolicy::skip leaves out");
    }
    return reduce::minmax_of<T>(found);
  } else {
    return viewkit::minmax(exec, v, reduce::Less());
  }
}

template <class View, class How = NanPolicy, detail::IfNotExecutionSpace<View> = 0>
auto minmax(const View& v, const How& how = NanPolicy::propagate) {
  return viewkit::minmax(detail::default_instance<View>(), v, how);
}

/// The extremes of numbers over some axes; `mins` and `maxs` have the remaining ones, in order.
/// Does not block, so where nothing is left after skipping NaN both are NaN. Throws Error if an
/// axis is repeated, missing or empty, or if an output has other extents or overlaps another View.
template <class Exec, class View, class Mins, class Maxs, detail::IfExecutionSpace<Exec> = 0>
void minmax(const Exec& exec, const View& v, const Along& axes, const Mins& mins, const Maxs& maxs,
            NanPolicy policy = NanPolicy::propagate) {
  namespace reduce = detail::reduce;
  using detail::Argument, detail::ElementOf, detail::shape_of;
  VIEWKIT_ASSERT_NUMBERS("viewkit::minmax", View);
  VIEWKIT_ASSERT_WRITABLE("viewkit::minmax", "mins", Mins);
  VIEWKIT_ASSERT_WRITABLE("viewkit::minmax", "maxs", Maxs);
  using T = ElementOf<View>;
  static_assert(reduce::is_ordered_number<T> && std::is_same_v<ElementOf<Mins>, T> &&
                    std::is_same_v<ElementOf<Maxs>, T>,
                "viewkit::minmax: v, mins and maxs must hold real numbers of the same type");
  VIEWKIT_ASSERT_REACHES("viewkit::minmax", "v, mins and maxs", Exec, View, Mins, Maxs);
  constexpr const char* function = "viewkit::minmax";
  const detail::Call call(exec, function, v, mins, maxs);
  reduce::require_reduction(function, axes, Argument("mins", mins), Argument("v", v));
  reduce::require_reduction(function, axes, Argument("maxs", maxs), Argument("v", v),
                            Argument("mins", mins));
  if (shape_of(v).size() == 0 && shape_of(mins).size() > 0)
    detail::fail(function, detail::argument_text("v", v), " must not be empty");

  auto problem = reduce::problem_along(axes, shape_of(mins), v);
  problem.kept = detail::Axes::of(reduce::part_of(shape_of(v), ~reduce::set_of(axes)),
                                  shape_of(maxs), shape_of(mins));
  reduce::intervals_along(
      exec, problem,
      {detail::data_of(mins), detail::data_of(maxs), policy == NanPolicy::propagate});
}

template <class View, class Mins, class Maxs>
void minmax(const View& v, const Along& axes, const Mins& mins, const Maxs& maxs,
            NanPolicy policy = NanPolicy::propagate) {
  viewkit::minmax(detail::default_instance<View>(), v, axes, mins, maxs, policy);
}

namespace serial {

/// minmax by the calling thread, inside a kernel. It cannot throw, so where there is no answer
/// both indices are -1.
template <class View, class How = NanPolicy>
KOKKOS_FORCEINLINE_FUNCTION auto minmax(const View& v, const How& how = NanPolicy::propagate) {
  return detail::reduce::kernel_minmax(detail::OneThread(), detail::view_of(v), how);
}

}  // namespace serial

namespace team {

/// minmax by a whole team, inside a kernel. Every thread must call it, and gets the result. Where
/// there is no answer both indices are -1.
template <class Member, class View, class How = NanPolicy>
KOKKOS_FORCEINLINE_FUNCTION auto minmax(const Member& team, const View& v,
                                        const How& how = NanPolicy::propagate) {
  return detail::reduce::kernel_minmax(detail::whole_team(team), detail::view_of(v), how);
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
