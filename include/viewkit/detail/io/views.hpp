// From typed Views to the Source and Target of the readers and writers.
#pragma once

#include <memory>
#include <string>

#include <viewkit/detail/copy/transfer.hpp>
#include <viewkit/detail/core/number_type.hpp>
#include <viewkit/detail/io/io.hpp>

namespace viewkit::detail {

template <class View>
inline constexpr bool holds_numbers = number_type_of<ElementOf<View>>() != NumberType::none;

template <class T>
constexpr bool is_table() {
  if constexpr (is_view_of_rank<T, 1> || is_view_of_rank<T, 2>) {
    return holds_numbers<T>;
  } else {
    return false;
  }
}

/// Waits for `exec`.
template <class Exec, class View>
io::Source source_of(const Exec& exec, const View& view, const char* function) {
  io::Source source{number_type_of<ElementOf<View>>(), raw_view_of<Exec>(view),
                    copier_for<View>(exec, function)};
  if constexpr (is_gpu<typename View::execution_space> && !host_can_access<View>) {
    if (source.view.bytes() > io::piece_bytes) source.staging = lend_pinned_buffer(io::piece_bytes);
  }
  return source;
}

/// A new View, which `read(io::Target)` allocates and fills.
template <class View, class Exec, class Read>
View load_view(const Exec& exec, const char* function, const std::string& path, const Read& read) {
  using Owner = Kokkos::View<typename View::non_const_data_type, typename View::array_layout,
                             typename View::device_type>;
  Owner view;
  Shape required = shape_of(view);
  for (int d = 0; d < static_cast<int>(View::traits::rank_dynamic); ++d) {
    required.extents[d] = io::Target::any_extent;
  }
  const auto allocate = [&](const Shape& shape) {
    const std::string file_name = path.substr(path.rfind('/') + 1);
    view = allocate_view<Owner>(exec, function + ("::" + file_name), shape);
    return raw_view_of<Exec>(view);
  };
  read(io::Target{number_type_of<ElementOf<View>>(), required, allocate,
                  copier_for<View>(exec, function)});
  return view;
}

}  // namespace viewkit::detail
