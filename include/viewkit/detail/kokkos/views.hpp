// Reduces a View to the descriptors of strided.hpp.
#pragma once

#include <viewkit/detail/core/strided.hpp>
#include <viewkit/detail/kokkos/compat.hpp>

namespace viewkit::detail {

template <class View>
using ElementOf = typename View::non_const_value_type;

template <class View>
inline constexpr bool is_writable = !std::is_const_v<typename View::value_type>;

/// Not a function, because nvcc warns about a constexpr host function in a kernel's static_assert.
template <class T, int rank, bool = is_view<T>>
inline constexpr bool is_view_of_rank = false;
template <class View, int rank>
inline constexpr bool is_view_of_rank<View, rank, true> = rank_of<View> == rank;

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

// `T` is the View's element type, with or without const.

template <class T, class View>
KOKKOS_INLINE_FUNCTION Strided<T> strided_of(const View& view) {
  return {reinterpret_cast<T*>(view.data()), shape_of(view)};
}

template <class T, class View>
KOKKOS_INLINE_FUNCTION Vector<T> vector_of(const View& view) {
  return {view.data(), static_cast<Index>(view.extent(0)), static_cast<Index>(view.stride(0))};
}

template <class T, class View>
KOKKOS_INLINE_FUNCTION Matrix<T> matrix_of(const View& view) {
  const Shape shape = shape_of(view);
  return {view.data(), shape.extents[0], shape.extents[1], shape.strides[0], shape.strides[1]};
}

}  // namespace viewkit::detail
