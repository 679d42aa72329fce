// From typed Views to the Source, Target and Printable of the readers and writers.
#pragma once

#include <algorithm>
#include <memory>
#include <string>

#include <viewkit/detail/compare/format.hpp>
#include <viewkit/detail/copy/transfer.hpp>
#include <viewkit/detail/core/number_type.hpp>
#include <viewkit/detail/io/io.hpp>
#include <viewkit/detail/kokkos/checks.hpp>

#define VIEWKIT_ASSERT_ARRAY(function, name, View)                                    \
  static_assert(detail::is_view<View>, function ": " name " must be a Kokkos::View"); \
  static_assert(detail::holds_numbers<View>,                                          \
                function ": " name " must hold bool, integers, floats or complex numbers")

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
  if constexpr (is_gpu<ExecutionSpaceOf<View>> && !host_can_access<View>) {
    if (source.view.bytes() > io::piece_bytes) source.staging = lend_pinned_buffer(io::piece_bytes);
  }
  return source;
}

/// A new View, which `read(io::Target)` allocates and fills.
template <class View, class Exec, class Read>
View load_view(const Exec& exec, const char* function, const std::string& path, const Read& read) {
  using Traits = TraitsOf<View>;
  using Owner = typename Adaptor<View>::template Owner<typename Traits::array_layout,
                                                       typename Traits::device_type>;
  Owner view;
  Shape required{most_rank_of<View>};
  if constexpr (rank_of<View> != any_rank) required = shape_of(view);
  std::fill_n(required.extents, rank_of<View> == any_rank ? max_rank : int{Traits::rank_dynamic},
              io::Target::any_extent);
  const auto allocate = [&](const Shape& shape) {
    const std::string file_name = path.substr(path.rfind('/') + 1);
    view = allocate_view<Owner>(exec, function + ("::" + file_name), shape);
    return raw_view_of<Exec>(view);
  };
  read(io::Target{number_type_of<ElementOf<View>>(), required, allocate,
                  copier_for<View>(exec, function), rank_of<View> == any_rank});
  return view;
}

/// A View that exists, to load into. Waits for `exec`.
template <class Exec, class View>
io::Target target_of(const Exec& exec, const View& view, const char* function) {
  require_separate_output(function, Argument("view", view));
  const RawView raw = raw_view_of<Exec>(view);
  return {number_type_of<ElementOf<View>>(),
          raw.shape,
          [raw](const Shape&) { return raw; },
          copier_for<View>(exec, function),
          /*has_any_rank=*/false,
          /*exists=*/true};
}

/// Waits for `exec`.
template <class Exec, class View, class T = ElementOf<View>>
io::Printable printable_of(const Exec& exec, const View& view) {
  const auto text = [](const void* element, int precision) {
    return element_text(*static_cast<const T*>(element), precision);
  };
  return {label_of(view),
          type_name<T>(),
          raw_view_of<Exec>(view),
          copier_for<View>(exec, "viewkit::print"),
          text,
          origin_of(view)};
}

}  // namespace viewkit::detail
