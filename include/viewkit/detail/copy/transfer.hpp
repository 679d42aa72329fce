// From typed Views to the untyped copy, and back to new Views.
#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include <viewkit/detail/copy/copy.hpp>
#include <viewkit/detail/kokkos/views.hpp>

namespace viewkit::detail {

template <class View>
inline constexpr bool host_can_access = can_access<Kokkos::HostSpace, View>;

template <class Exec, class View>
RawView raw_view_of(const View& view) {
  const Memory memory = !host_can_access<View>                          ? Memory::device
                        : !runs_on_host<Exec> && can_access<Exec, View> ? Memory::shared
                                                                        : Memory::host;
  const void* data = view.data();
  return {static_cast<char*>(const_cast<void*>(data)), shape_of(view), sizeof(ElementOf<View>),
          memory};
}

/// `exec` if it can move the View's elements, else the default instance of the View's space.
template <class View, class Exec>
auto instance_for(const Exec& exec) {
  if constexpr (host_can_access<View> || can_access<Exec, View>) {
    return exec;
  } else {
    return typename View::execution_space();
  }
}

/// Waits for `exec`, and gives host code its way to the elements of a View of this type.
template <class View, class Exec>
Copier copier_for(const Exec& exec, const char* label) {
  fence(exec, label);
  return [label, mover = instance_for<View>(exec)](const RawView& to, const RawView& from) {
    copy_raw(mover, to, from);
    fence(mover, label);
  };
}

template <class View, class Properties, std::size_t... dynamic>
View allocate_view(const Properties& properties, const Shape& shape,
                   std::index_sequence<dynamic...>) {
  if constexpr (std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>) {
    const Shape row_major = packed(shape);
    Kokkos::LayoutStride layout;
    for (int d = 0; d < shape.rank; ++d) {
      layout.dimension[d] = row_major.extents[d];
      layout.stride[d] = row_major.strides[d];
    }
    return View(properties, layout);
  } else {
    return View(properties, static_cast<std::size_t>(shape.extents[dynamic])...);
  }
}

/// A new View of these extents, uninitialised and without gaps.
template <class View, class Exec>
View allocate_view(const Exec& exec, const std::string& label, const Shape& shape) {
  constexpr auto dynamic = std::make_index_sequence<View::traits::rank_dynamic>();
  if constexpr (std::is_same_v<Exec, typename View::execution_space>) {
    return allocate_view<View>(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), shape,
                               dynamic);
  } else {
    return allocate_view<View>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), shape,
                               dynamic);
  }
}

/// The type of a View's copy in another space. Only strided layouts change, to LayoutRight.
template <class View, class Space>
using MirrorOf =
    Kokkos::View<typename View::non_const_data_type,
                 std::conditional_t<std::is_same_v<typename View::array_layout, Kokkos::LayoutLeft>,
                                    Kokkos::LayoutLeft, Kokkos::LayoutRight>,
                 Space>;

}  // namespace viewkit::detail
