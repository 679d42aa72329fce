// From typed Views to the Source and Target of the readers and writers.
#pragma once

#include <memory>
#include <string>

#include <viewkit/detail/copy/transfer.hpp>
#include <viewkit/detail/io/io.hpp>
#include <viewkit/detail/kokkos/number_type_of.hpp>

namespace viewkit::detail {

template <class View>
inline constexpr bool holds_numbers = number_type_of<ElementOf<View>>() != NumberType::none;

/// Lends the process's one page-locked buffer for a View of several pieces on a CUDA GPU. Gives
/// nothing for any other View, and while the buffer is out.
std::shared_ptr<char[]> pinned_staging_for(const RawView& view);

/// Waits for `exec`.
template <class Exec, class View>
io::Source source_of(const Exec& exec, const View& view, const char* function) {
  const RawView raw = raw_view_of<Exec>(view);
  return {number_type_of<ElementOf<View>>(), raw, copier_for<View>(exec, function),
          pinned_staging_for(raw)};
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
