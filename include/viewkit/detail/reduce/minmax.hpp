// From the extremes that were found to the MinMax that is returned.
#pragma once

#include <viewkit/detail/reduce/find_extremes.hpp>
#include <viewkit/detail/reduce/nested.hpp>
#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/minmax_types.hpp>

namespace viewkit::detail::reduce {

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
                      Kokkos::View<const char*, MemorySpaceOf<View>, Unmanaged>(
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
  } else if constexpr (is_ordered_number<T>) {
    using Value = NumberExtremes<Computed<T>>;
    const auto found = threads.template reduce<Value>(
        elements.shape.size(),
        [&](Index i, Value& value) { value.add(static_cast<Computed<T>>(elements[i]), i); });
    return minmax_of<T>(found.result(how == NanPolicy::propagate));
  } else {
    return nested_minmax(threads, v, Less());
  }
}

}  // namespace viewkit::detail::reduce
