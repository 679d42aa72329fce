// serial::fill and team::fill.
#pragma once

#include <viewkit/detail/backend/in_kernel.hpp>
#include <viewkit/detail/random/generators.hpp>

#define VIEWKIT_ASSERT_FILL(function, View, Values)                                           \
  static_assert(detail::is_view<View>, function ": `view` must be a Kokkos::View");           \
  static_assert(detail::is_writable<View>, function ": `view` must not have const elements"); \
  static_assert(                                                                              \
      detail::is_generator<Values> || detail::is_real<detail::RealOf<Values>>, function       \
      ": `values` must be a number or one of viewkit's generators, such as constant(value)")

namespace viewkit::detail {

template <class Crew, class View, class Values>
KOKKOS_FORCEINLINE_FUNCTION void kernel_fill(const Crew& crew, const View& view,
                                             const Values& values, Index offset) {
  VIEWKIT_ASSERT_FILL(VIEWKIT_IN_KERNEL("fill"), View, Values);
  using T = KernelElementOf<View>;
  T* const elements = pointer_of<T>(view);
  const GeneratorFor<Values> generator{values};
  for_each_element(crew, loops_with_positions(view), [&](Index position, Index i) VIEWKIT_INLINED {
    elements[i] = generate_one<T>(generator, offset + position);
  });
}

}  // namespace viewkit::detail
