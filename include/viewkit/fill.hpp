// Fills a View with test data.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstdint>

#include <viewkit/detail/random/fill.hpp>
#include <viewkit/detail/random/in_kernel.hpp>
#include <viewkit/detail/random/segments.hpp>
#include <viewkit/generators.hpp>

namespace viewkit {

/// Sets every element to a number, or that at row-major position p to `generate<T>(values, offset +
/// p)`. With an `offset`, MPI ranks fill their parts of one sequence. Does not block. Throws Error
/// if the generator's arguments do not suit the element type.
template <class Exec, class View, class Values, detail::IfExecutionSpace<Exec> = 0>
void fill(const Exec& exec, const View& view, const Values& values, std::int64_t offset = 0) {
  VIEWKIT_ASSERT_FILL("viewkit::fill", View, Values);
  static_assert(detail::can_access<Exec, View>, "viewkit::fill: `exec` cannot access `view`");
  using T = detail::KernelElementOf<View>;
  static_assert(detail::can_compute<Exec, T>, "viewkit::fill: a GPU has no long double");
  const detail::GeneratorFor<Values> generator{values};
  const detail::Call call(exec, "viewkit::fill", view, generator);

  if (const char* problem = offset < 0 ? "offset is negative" : generator.template problem<T>()) {
    detail::fail("viewkit::fill", detail::argument_text("view", view), ": ", problem);
  }
  detail::write_values(exec, detail::strided_of<T>(view), detail::prepared_for<T>(generator),
                       offset);
}

template <class View, class Values, detail::IfNotExecutionSpace<View> = 0>
void fill(const View& view, const Values& values, std::int64_t offset = 0) {
  viewkit::fill(detail::default_instance<View>(), view, values, offset);
}

/// A new View of `segment_count` + 1 offsets that rise from 0 to `item_count`, for segmented_dot.
/// Lengths are spread exponentially, and about one segment in eight is empty: at least one, from
/// three segments up. Waits for `exec`. Throws Error for a negative count, or items but no segment.
template <class Exec, detail::IfExecutionSpace<Exec> = 0>
auto random_segments(const Exec& exec, std::int64_t item_count, std::int64_t segment_count,
                     std::uint64_t seed) {
  constexpr const char* function = "viewkit::random_segments";
  const detail::Call call(exec, function);
  if (item_count < 0 || segment_count < 0 || (segment_count == 0 && item_count > 0)) {
    detail::fail(function, "cannot cut ", item_count, " items into ", segment_count, " segments");
  }
  Kokkos::View<std::int64_t*, Exec> offsets(
      Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string(function)),
      static_cast<std::size_t>(segment_count) + 1);
  detail::write_segments(exec, offsets.data(), item_count, segment_count, seed);
  detail::wait_for(exec, function);
  return offsets;
}

/// In the default execution space.
template <class Exec = Kokkos::DefaultExecutionSpace>
auto random_segments(std::int64_t item_count, std::int64_t segment_count, std::uint64_t seed) {
  return viewkit::random_segments(Exec(), item_count, segment_count, seed);
}

// In a kernel, `view` may be an array, and a generator's arguments are not checked.

namespace serial {

/// fill by the calling thread.
template <class View, class Values>
KOKKOS_FORCEINLINE_FUNCTION void fill(View&& view, const Values& values, std::int64_t offset = 0) {
  detail::kernel_fill(detail::OneThread(), detail::view_of(view), values, offset);
}

}  // namespace serial

namespace team {

/// fill by a whole team, every thread of which must call it. Ends with a team barrier.
template <class Member, class View, class Values>
KOKKOS_FORCEINLINE_FUNCTION void fill(const Member& team, View&& view, const Values& values,
                                      std::int64_t offset = 0) {
  detail::kernel_fill(detail::whole_team(team), detail::view_of(view), values, offset);
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
