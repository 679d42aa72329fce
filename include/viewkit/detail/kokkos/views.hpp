// Reduces a View to the descriptors of strided.hpp.
#pragma once

#include <viewkit/detail/core/raw_view.hpp>
#include <viewkit/detail/kokkos/spaces.hpp>

namespace viewkit::detail {

template <class View>
using ElementOf = typename View::non_const_value_type;

/// The type as which kernels read and write its elements.
template <class View>
using KernelElementOf = KernelType<ElementOf<View>>;

template <class Exec, class... Views>
inline constexpr bool can_compute_all = (can_compute<Exec, ElementOf<Views>> && ...);

template <class View>
inline constexpr bool is_atomic = View::memory_traits::is_atomic;

template <class View>
inline constexpr bool is_writable = !std::is_const_v<typename View::value_type>;

/// Not a function, because nvcc warns about a constexpr host function in a kernel's static_assert.
template <class T, int rank, bool = is_view<T>>
inline constexpr bool is_view_of_rank = false;
template <class View, int rank>
inline constexpr bool is_view_of_rank<View, rank, true> = rank_of<View> == rank;

template <class T, int least, int most = max_rank, bool = is_view<T>>
inline constexpr bool is_view_of_ranks = false;
template <class View, int least, int most>
inline constexpr bool is_view_of_ranks<View, least, most, true> =
    least <= rank_of<View> && rank_of<View> <= most;

template <class View>
KOKKOS_INLINE_FUNCTION Shape shape_of(const View& view) {
  // Such a View points to scalars. In other layouts Kokkos gives an array's members one address.
  static_assert(std::is_same_v<typename View::pointer_type, typename View::value_type*> ||
                    rank_of<View> == 0 ||
                    std::is_same_v<typename View::array_layout, Kokkos::LayoutRight>,
                "viewkit: before Kokkos 4.4, a View of Kokkos::Array must have LayoutRight");
  Shape shape{rank_of<View>};
  if constexpr (rank_of<View> > 0) {
    for (int d = 0; d < rank_of<View>; ++d) {
      shape.extents[d] = static_cast<Index>(view.extent(d));
      shape.strides[d] = static_cast<Index>(view.stride(d));
    }
  }
  return shape;
}

/// With `memory` as `Exec` sees it.
template <class Exec, class View>
RawView raw_view_of(const View& view) {
  const Memory memory = !host_can_access<View>                          ? Memory::device
                        : !runs_on_host<Exec> && can_access<Exec, View> ? Memory::shared
                                                                        : Memory::host;
  const void* data = view.data();
  return {static_cast<char*>(const_cast<void*>(data)), shape_of(view), sizeof(ElementOf<View>),
          memory};
}

// `T` is the View's element type or its KernelType, with or without const.

template <class T, class View>
KOKKOS_INLINE_FUNCTION Strided<T> strided_of(const View& view) {
  return {reinterpret_cast<T*>(view.data()), shape_of(view)};
}

template <class T, class View>
KOKKOS_INLINE_FUNCTION Vector<T> vector_of(const View& view) {
  return {reinterpret_cast<T*>(view.data()), static_cast<Index>(view.extent(0)),
          static_cast<Index>(view.stride(0))};
}

template <class T, class View>
KOKKOS_INLINE_FUNCTION Matrix<T> matrix_of(const View& view) {
  const Shape shape = shape_of(view);
  return {reinterpret_cast<T*>(view.data()), shape.extents[0], shape.extents[1], shape.strides[0],
          shape.strides[1]};
}

}  // namespace viewkit::detail
