// Moves the elements of any View between layouts and memory spaces.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <type_traits>

#include <viewkit/detail/copy/in_kernel.hpp>
#include <viewkit/detail/copy/transfer.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

/// Whether host code may read the memory of this View, memory space or execution space.
template <class SpaceOrView>
inline constexpr bool is_host_accessible = detail::host_can_access<std::decay_t<SpaceOrView>>;

/// Copies `source` into `destination`: same element type and extents, any layouts, any spaces, and
/// they may overlap. The source may be `transposed` or `adjoint`. Ordered with the work on `exec`,
/// which is what to fence before the host reads the result or changes the source. Throws Error if
/// the extents differ.
template <class Exec, class Destination, class Source, detail::IfExecutionSpace<Exec> = 0>
void copy(const Exec& exec, const Destination& destination, const Source& source) {
  VIEWKIT_ASSERT_COPY("viewkit::copy", Destination, detail::ViewOf<Source>);
  const auto operand = detail::operand_of(source);
  const detail::Call call(exec, "viewkit::copy", destination, operand.view);

  if (!detail::shape_of(destination).has_extents_of(operand.shape())) {
    detail::fail("viewkit::copy", detail::argument_text("destination", destination), " and ",
                 detail::operand_text("source", operand), " must have the same extents");
  }

  detail::copy_view(exec, destination, source);
  if constexpr (detail::is_complex<detail::ElementOf<Destination>> && !detail::is_view<Source>) {
    if (operand.is_conjugated) detail::conjugate_view(exec, destination);
  }
}

/// On the default instance of the destination's space, so a copy to the host waits for its result.
template <class Destination, class Source>
void copy(const Destination& destination, const Source& source) {
  viewkit::copy(detail::default_instance<Destination>(), destination, source);
}

/// A View of the same elements that the host can read: `view` itself if it can, else a new one.
/// Waits for `exec` either way.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
auto to_host(const Exec& exec, const View& view) {
  static_assert(detail::is_view<View>, "viewkit::to_host: view must be a Kokkos::View");
  const detail::Call call(exec, "viewkit::to_host", view);
  return detail::mirror<Kokkos::HostSpace, is_host_accessible<View>>(exec, view,
                                                                     "viewkit::to_host");
}

template <class View>
auto to_host(const View& view) {
  return viewkit::to_host(detail::default_instance<View>(), view);
}

/// A View of the same elements in the memory of `exec`: `view` itself if it is there, else a new
/// one. Waits for `exec` either way.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
auto to_device(const Exec& exec, const View& view) {
  static_assert(detail::is_view<View>, "viewkit::to_device: view must be a Kokkos::View");
  const detail::Call call(exec, "viewkit::to_device", view);
  using Space = typename Exec::memory_space;
  constexpr bool is_there =
      Kokkos::SpaceAccessibility<Space, detail::MemorySpaceOf<View>>::assignable;
  return detail::mirror<Kokkos::Device<Exec, Space>, is_there>(exec, view, "viewkit::to_device");
}

template <class View>
auto to_device(const View& view) {
  return viewkit::to_device(Kokkos::DefaultExecutionSpace(), view);
}

// In a kernel, operands may be arrays, and must not overlap.

namespace serial {

/// copy by the calling thread.
template <class Destination, class Source>
KOKKOS_FORCEINLINE_FUNCTION void copy(Destination&& destination, const Source& source) {
  detail::kernel_copy(detail::OneThread(), detail::view_of(destination), detail::view_of(source));
}

}  // namespace serial

namespace team {

/// copy by a whole team, every thread of which must call it. Ends with a team barrier.
template <class Member, class Destination, class Source>
KOKKOS_FORCEINLINE_FUNCTION void copy(const Member& team, Destination&& destination,
                                      const Source& source) {
  detail::kernel_copy(detail::whole_team(team), detail::view_of(destination),
                      detail::view_of(source));
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
