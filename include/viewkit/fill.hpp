// Fills a View with test data.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstdint>

#include <viewkit/detail/kokkos/checks.hpp>
#include <viewkit/detail/random/fill.hpp>
#include <viewkit/detail/random/segments.hpp>
#include <viewkit/generators.hpp>

namespace viewkit {

/// Sets the element at row-major position p to `generate<T>(generator, offset + p)`. With an
/// `offset`, MPI ranks fill their parts of one sequence. Does not block. Throws Error if the
/// generator's arguments do not suit the element type.
template <class Exec, class View, class Generator, detail::IfExecutionSpace<Exec> = 0>
void fill(const Exec& exec, const View& view, const Generator& generator, std::int64_t offset = 0) {
  static_assert(detail::is_view<View>, "viewkit::fill: `view` must be a Kokkos::View");
  static_assert(detail::is_writable<View>, "viewkit::fill: `view` must not have const elements");
  static_assert(detail::can_access<Exec, View>, "viewkit::fill: `exec` cannot access `view`");
  static_assert(detail::is_generator<Generator>,
                "viewkit::fill: `generator` must be one of viewkit's, such as constant(value)");
  using T = detail::KernelElementOf<View>;
  static_assert(detail::can_compute<Exec, T>, "viewkit::fill: a GPU has no long double");
  const detail::Call call(exec, "viewkit::fill", view, generator);

  if (const char* problem = offset < 0 ? "offset is negative" : generator.template problem<T>()) {
    detail::fail("viewkit::fill", detail::argument_text("view", view), ": ", problem);
  }
  detail::write_values(exec, detail::strided_of<T>(view), detail::prepared_for<T>(generator),
                       offset);
}

template <class View, class Generator, detail::IfNotExecutionSpace<View> = 0>
void fill(const View& view, const Generator& generator, std::int64_t offset = 0) {
  viewkit::fill(detail::default_instance<View>(), view, generator, offset);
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

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
