// From the extremes that were found to the MinMax that is returned.
#pragma once

#include <viewkit/detail/backend/in_kernel.hpp>
#include <viewkit/detail/reduce/find_extremes.hpp>
#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/minmax_types.hpp>

namespace viewkit::detail::reduce {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION MinMax<T> minmax_of(const Extremes<Computed<T>>& found) {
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
template <class Crew, class View, class How>
KOKKOS_FORCEINLINE_FUNCTION auto kernel_minmax(const Crew& crew, const View& v, const How& how) {
  VIEWKIT_ASSERT_ORDERED(VIEWKIT_IN_KERNEL("minmax"), View, How);
  using T = ElementOf<View>;
  const T* const elements = pointer_of<const T>(v);
  if (!elements) return MinMax<T>{T(), T(), -1, -1};  // Static extents need not have memory.
  if constexpr (!std::is_same_v<How, NanPolicy>) {
    using Rule = OrderedBy<T, How>;
    using Value = typename Rule::Value;
    const Rule rule{how};
    const auto add = [&](Index position, Index i, Value& value)
                         VIEWKIT_INLINED { rule.add(value, elements[i], position); };
    const auto found = reduce_elements<Value>(crew, loops_with_positions(v), add, rule);
    if (!found.min.exists()) return MinMax<T>{T(), T(), -1, -1};
    return MinMax<T>{*found.min.held, *found.max.held, found.min.position, found.max.position};
  } else if constexpr (is_ordered_number<T>) {
    using Value = NumberExtremes<Computed<T>>;
    const auto add = [&](Index position, Index i, Value& value) VIEWKIT_INLINED {
      const auto number = static_cast<Computed<T>>(elements[i]);
      rank_of<View> == 1 ? value.append(number, position) : value.add(number, position);
    };
    const auto found = reduce_elements<Value>(crew, loops_with_positions(v), add);
    return minmax_of<T>(found.result(how == NanPolicy::propagate));
  } else {
    return kernel_minmax(crew, v, Less());
  }
}

}  // namespace viewkit::detail::reduce
