// Copies with a change of element type.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/copy/convert.hpp>
#include <viewkit/detail/kokkos/checks.hpp>

namespace viewkit {

/// Sets each element of `destination` to the value of its type that is nearest to that of `source`,
/// with ties to even. Past its range, a floating-point type gets an infinity and an integer type
/// its least or greatest value; NaN becomes the integer 0. Layouts, spaces and waiting are as in
/// `copy`. Throws Error if the extents differ or the Views overlap.
template <class Exec, class Destination, class Source, detail::IfExecutionSpace<Exec> = 0>
void convert(const Exec& exec, const Destination& destination, const Source& source) {
  using detail::Argument, detail::ElementOf;
  static_assert(detail::is_view<Destination>,
                "viewkit::convert: destination must be a Kokkos::View");
  static_assert(detail::have_same_rank<Destination, Source>,
                "viewkit::convert: source must be a Kokkos::View of the rank of destination");
  static_assert(detail::is_writable<Destination>,
                "viewkit::convert: destination must not be const");
  static_assert(detail::is_convertible_number<ElementOf<Destination>> &&
                    detail::is_convertible_number<ElementOf<Source>>,
                "viewkit::convert: both Views must hold bool, integers of up to 64 bits, floats or "
                "complex numbers");
  static_assert(
      detail::is_complex<ElementOf<Destination>> || !detail::is_complex<ElementOf<Source>>,
      "viewkit::convert: destination must be complex if source is");
  constexpr const char* function = "viewkit::convert";
  const detail::Call call(exec, function, destination, source);

  const Argument to("destination", destination);
  const Argument from("source", source);
  if (!detail::shape_of(destination).has_extents_of(detail::shape_of(source)))
    detail::fail(function, to.text(), " and ", from.text(), " must have the same extents");
  detail::require_separate_output(function, to, from);
  detail::convert_view(exec, destination, source);
}

/// On the default instance of the destination's space, so one to the host waits for its result.
template <class Destination, class Source>
void convert(const Destination& destination, const Source& source) {
  viewkit::convert(detail::default_instance<Destination>(), destination, source);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
