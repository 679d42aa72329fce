// Views in GoogleTest's assertions. Link viewkit::gtest, which also brings a main that starts
// Kokkos.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <ostream>
#include <utility>

#include <gmock/gmock.h>

#include <viewkit/compare.hpp>
#include <viewkit/detail/io/assertion.hpp>

namespace viewkit {

namespace detail {

// NOLINTBEGIN(readability-identifier-naming): GoogleTest gives the names.
template <class... Parts>
struct GtestMatcher {
  using is_gtest_matcher = void;

  Expectation<Parts...> expectation;

  template <class Actual>
  bool MatchAndExplain(const Actual& actual, std::ostream* report) const {
    return expectation.is_met_by(actual, report);
  }
  void DescribeTo(std::ostream* out) const {
    *out << "matches the expected values (" << expectation.tolerance << ')';
  }
  void DescribeNegationTo(std::ostream* out) const {
    *out << "differs from the expected values (" << expectation.tolerance << ')';
  }
};

}  // namespace detail

namespace gtest {

/// `EXPECT_THAT(actual, Matches(expected, tolerance))` runs compare, and shows its report on
/// failure.
template <class Exec, class Expected, detail::IfExecutionSpace<Exec> = 0>
detail::GtestMatcher<Expected, Exec> Matches(const Exec& exec, Expected expected,
                                             const Tolerance& tolerance = Tolerance::exact()) {
  return {{std::move(expected), tolerance, {exec}}};
}

template <class Expected, detail::IfNotExecutionSpace<Expected> = 0>
detail::GtestMatcher<Expected> Matches(Expected expected,
                                       const Tolerance& tolerance = Tolerance::exact()) {
  return {{std::move(expected), tolerance, {}}};
}

}  // namespace gtest
}  // namespace viewkit

namespace Kokkos {

/// Shows a View in any other assertion as print does. GoogleTest looks in the View's namespace.
template <template <class, class...> class Container, class Data, class... Properties,
          std::enable_if_t<viewkit::detail::is_adapted<Container<Data, Properties...>>, int> = 0>
void PrintTo(const Container<Data, Properties...>& view, std::ostream* out) {
  *out << viewkit::detail::assertion_text(view);
}

namespace Experimental {
using Kokkos::PrintTo;
}

}  // namespace Kokkos
// NOLINTEND(readability-identifier-naming)

#include <viewkit/detail/core/epilogue.hpp>
