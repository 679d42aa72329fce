// Views in Catch2 3 assertions. Link viewkit::catch2, which also brings a main that starts Kokkos.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <sstream>
#include <string>
#include <utility>

#include <Kokkos_DynRankView.hpp>
#include <Kokkos_OffsetView.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/catch_tostring.hpp>
#include <catch2/matchers/catch_matchers_templated.hpp>

#include <viewkit/compare.hpp>
#include <viewkit/detail/io/assertion.hpp>
#include <viewkit/print.hpp>

namespace viewkit {

namespace detail {

template <class... Parts>
class ViewMatcher : public Catch::Matchers::MatcherGenericBase {
 public:
  explicit ViewMatcher(Expectation<Parts...> expectation) : expectation_(std::move(expectation)) {}
  ViewMatcher(const ViewMatcher&) = default;
  ~ViewMatcher() override { just_reported = nullptr; }  // Under `!`, nothing was printed.

  template <class Actual>
  bool match(const Actual& actual) const {
    std::ostringstream report;
    const bool is_met = expectation_.is_met_by(actual, &(report << ": "));
    report_ = report.str();
    return is_met;
  }

  std::string describe() const override { return "matches the expected values" + report_; }

  /// Before Catch2 3.15 the base's would repeat its first text for a matcher that is used twice.
  // NOLINTNEXTLINE(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)
  std::string toString() const { return describe(); }

 private:
  Expectation<Parts...> expectation_;
  mutable std::string report_;
};

}  // namespace detail

/// `CHECK_THAT(actual, Matches(expected, tolerance))` runs compare, and shows its report on
/// failure.
template <class Exec, class Expected, detail::IfExecutionSpace<Exec> = 0>
detail::ViewMatcher<Expected, Exec> Matches(const Exec& exec, Expected expected,
                                            const Tolerance& tolerance = Tolerance::exact()) {
  return detail::ViewMatcher<Expected, Exec>({std::move(expected), tolerance, {exec}});
}

template <class Expected, detail::IfNotExecutionSpace<Expected> = 0>
detail::ViewMatcher<Expected> Matches(Expected expected,
                                      const Tolerance& tolerance = Tolerance::exact()) {
  return detail::ViewMatcher<Expected>({std::move(expected), tolerance, {}});
}

}  // namespace viewkit

/// Shows a View in an assertion, or by CAPTURE, as print does.
template <class View>
struct Catch::StringMaker<View, std::enable_if_t<viewkit::detail::is_adapted<View>>> {
  static std::string convert(const View& view) { return viewkit::detail::assertion_text(view); }
};

// <Kokkos_StdAlgorithms.hpp> gives Views a `begin`. Catch2 would then want to print them as ranges.
template <class Data, class... Properties>
struct Catch::is_range<Kokkos::View<Data, Properties...>> : std::false_type {};
template <class Data, class... Properties>
struct Catch::is_range<Kokkos::DynRankView<Data, Properties...>> : std::false_type {};
template <class Data, class... Properties>
struct Catch::is_range<Kokkos::Experimental::OffsetView<Data, Properties...>> : std::false_type {};

#include <viewkit/detail/core/epilogue.hpp>
