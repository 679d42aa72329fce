// Views in Catch2 3 assertions. Link viewkit::catch2, which also brings a main that starts Kokkos.
#pragma once

#include <sstream>
#include <string>
#include <utility>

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

  template <class Actual>
  bool match(const Actual& actual) const {
    std::ostringstream report;
    const bool is_met = expectation_.is_met_by(actual, &(report << ": "));
    report_ = report.str();
    m_cachedToString.clear();  // Or a matcher that is used twice would repeat its first report.
    return is_met;
  }

  std::string describe() const override { return "matches the expected values" + report_; }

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

/// What CHECK_THAT makes of a View and Matches. Catch2's own would bury the report under the
/// values.
template <class Actual, class... Parts>
class Catch::MatchExpr<Actual, viewkit::detail::ViewMatcher<Parts...>>
    : public ITransientExpression {
 public:
  MatchExpr(const Actual& actual, const viewkit::detail::ViewMatcher<Parts...>& matcher)
      : ITransientExpression(true, matcher.match(actual)), actual_(actual), matcher_(matcher) {}

  void streamReconstructedExpression(std::ostream& out) const override {
    out << viewkit::detail::argument_text("View", actual_) << ' ' << matcher_.toString();
  }

 private:
  const Actual& actual_;
  const viewkit::detail::ViewMatcher<Parts...>& matcher_;
};
