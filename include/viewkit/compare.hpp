// Checks a View against what it should hold.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/comparison.hpp>
#include <viewkit/detail/compare/examine.hpp>

namespace viewkit {

/// Compares `actual` with a View of any layout, space and precision, with a std::vector in
/// row-major order, or with one value for every element. Waits for `exec`. Different shapes give a
/// failed Comparison, not an exception.
template <class Exec, class Actual, class Expected, detail::IfExecutionSpace<Exec> = 0>
Comparison compare(const Exec& exec, const Actual& actual, const Expected& expected,
                   const Tolerance& tolerance = Tolerance::exact()) {
  static_assert(detail::is_view<Actual>, "viewkit::compare: `actual` must be a Kokkos::View");
  return detail::compare_views(exec, actual, expected, tolerance);
}

template <class Actual, class Expected, detail::IfNotExecutionSpace<Actual> = 0>
Comparison compare(const Actual& actual, const Expected& expected,
                   const Tolerance& tolerance = Tolerance::exact()) {
  return viewkit::compare(detail::default_instance<Actual>(), actual, expected, tolerance);
}

/// Like compare, but throws Error with the report if the comparison fails.
template <class Exec, class Actual, class Expected, detail::IfExecutionSpace<Exec> = 0>
void require_close(const Exec& exec, const Actual& actual, const Expected& expected,
                   const Tolerance& tolerance = Tolerance::exact()) {
  detail::require_ok(viewkit::compare(exec, actual, expected, tolerance));
}

template <class Actual, class Expected, detail::IfNotExecutionSpace<Actual> = 0>
void require_close(const Actual& actual, const Expected& expected,
                   const Tolerance& tolerance = Tolerance::exact()) {
  detail::require_ok(viewkit::compare(actual, expected, tolerance));
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
