// The least and the greatest element of a View, and where they are.
#pragma once

#include <cstdint>

#include <viewkit/detail/reduce/find_extremes.hpp>
#include <viewkit/detail/reduce/nested.hpp>
#include <viewkit/detail/reduce/signatures.hpp>

namespace viewkit {

enum class NanPolicy {
  propagate,  ///< The first NaN is both the minimum and the maximum.
  skip
};

/// The indices are row-major positions, whatever the layout, and the first among equal elements.
template <class T>
struct MinMax {
  T min;
  T max;
  std::int64_t min_index;
  std::int64_t max_index;
};

namespace detail::reduce {

template <class T>
KOKKOS_INLINE_FUNCTION MinMax<T> minmax_of(const Extremes<Computed<T>>& found) {
  return {static_cast<T>(found.min.held), static_cast<T>(found.max.held), found.min.position,
          found.max.position};
}

/// Copies an element out of the memory of `View`.
template <class View, class Exec, class T>
T fetch(const Exec& exec, const T* element) {
  if constexpr (can_access<Kokkos::DefaultHostExecutionSpace, View>) {
    return *element;
  } else {
    using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
    alignas(T) char bytes[sizeof(T)];
    Kokkos::deep_copy(exec, Kokkos::View<char*, Kokkos::HostSpace, Unmanaged>(bytes, sizeof(T)),
                      Kokkos::View<const char*, typename View::memory_space, Unmanaged>(
                          reinterpret_cast<const char*>(element), sizeof(T)));
    fence(exec, "viewkit::minmax");
    return *reinterpret_cast<const T*>(bytes);
  }
}

/// `how` is a NanPolicy or an order.
template <class Threads, class View, class How>
KOKKOS_INLINE_FUNCTION MinMax<ElementOf<View>> nested_minmax(const Threads& threads, const View& v,
                                                             const How& how) {
  using T = ElementOf<View>;
  const Strided<const T> elements = elements_of(v);
  if constexpr (!std::is_same_v<How, NanPolicy>) {
    using Rule = OrderedBy<T, How>;
    const Rule rule{how};
    const auto found = threads.template reduce<typename Rule::Value>(
        elements.shape.size(),
        [&](Index i, typename Rule::Value& value) { rule.add(value, elements[i], i); }, rule);
    if (!found.min.exists()) return {T(), T(), -1, -1};
    return {*found.min.held, *found.max.held, found.min.position, found.max.position};
  } else if constexpr (is_real_number<T>) {
    using Value = NumberExtremes<Computed<T>>;
    const auto found = threads.template reduce<Value>(
        elements.shape.size(),
        [&](Index i, Value& value) { value.add(static_cast<Computed<T>>(elements[i]), i); });
    return minmax_of<T>(found.result(how == NanPolicy::propagate));
  } else {
    return nested_minmax(threads, v, Less());
  }
}

}  // namespace detail::reduce

/// The extremes of a View of any rank. `how` is a NanPolicy, or a strict weak order `less(a, b)`
/// that `exec` can call, for any copyable element type. Waits for `exec`. Throws Error if the View
/// is empty, or if nothing is left of it after skipping NaN.
template <class Exec, class View, class How = NanPolicy, detail::IfExecutionSpace<Exec> = 0>
auto minmax(const Exec& exec, const View& v, const How& how = NanPolicy::propagate) {
  VIEWKIT_ASSERT_ORDERED("viewkit::minmax", View, How);
  static_assert(detail::can_access<Exec, View>,
                "viewkit::minmax: the execution space must have access to v");
  namespace reduce = detail::reduce;
  using T = detail::ElementOf<View>;
  const detail::Region region("viewkit::minmax");
  const auto elements = reduce::elements_of(v);
  if (elements.shape.size() == 0) {
    detail::fail("viewkit::minmax", detail::argument_text("v", v), " must not be empty");
  }

  if constexpr (!std::is_same_v<How, NanPolicy>) {
    const auto found = reduce::ordered_extremes<Exec, T, std::decay_t<How>>(exec, elements, how);
    return MinMax<T>{reduce::fetch<View>(exec, found.min.held),
                     reduce::fetch<View>(exec, found.max.held), found.min.position,
                     found.max.position};
  } else if constexpr (reduce::is_real_number<T>) {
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

namespace serial {

/// minmax by the calling thread, inside a kernel. It cannot throw, so where there is no answer
/// both indices are -1.
template <class View, class How = NanPolicy>
KOKKOS_FUNCTION auto minmax(const View& v, const How& how = NanPolicy::propagate) {
  VIEWKIT_ASSERT_ORDERED("viewkit::serial::minmax", View, How);
  return detail::reduce::nested_minmax(detail::reduce::OneThread(), v, how);
}

}  // namespace serial

namespace team {

/// minmax by a whole team, inside a kernel. Every thread must call it, and gets the result. Where
/// there is no answer both indices are -1.
template <class Member, class View, class How = NanPolicy>
KOKKOS_FUNCTION auto minmax(const Member& team, const View& v,
                            const How& how = NanPolicy::propagate) {
  VIEWKIT_ASSERT_ORDERED("viewkit::team::minmax", View, How);
  return detail::reduce::nested_minmax(detail::reduce::WholeTeam<Member>{team}, v, how);
}

}  // namespace team
}  // namespace viewkit
