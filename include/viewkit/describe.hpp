// What a View is, without its elements.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <string>

#include <viewkit/detail/compare/format.hpp>
#include <viewkit/detail/kokkos/views.hpp>
#include <viewkit/io_types.hpp>

namespace viewkit {

/// Reads no element and waits for nothing.
template <class View>
ViewInfo describe(const View& view) {
  static_assert(detail::is_view<View>, "viewkit::describe: view must be a Kokkos::View");
  using T = detail::ElementOf<View>;
  const detail::Shape shape = detail::shape_of(view);
  const detail::Origin origin = detail::origin_of(view);
  const std::string layout = detail::type_name<typename detail::TraitsOf<View>::array_layout>();
  const std::size_t size = shape.size();
  return {detail::label_of(view),
          detail::type_name<T>(),
          {shape.extents, shape.extents + shape.rank},
          {shape.strides, shape.strides + shape.rank},
          layout.substr(layout.rfind(':') + 1),
          detail::MemorySpaceOf<View>::name(),
          size * sizeof(T),
          detail::Adaptor<View>::span(view) * sizeof(T),
          {origin.begin(), origin.begin() + shape.rank}};
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
