// Views in Catch2 3 assertions. Link viewkit::catch2, which also brings a main that starts Kokkos.
#pragma once

#include <sstream>
#include <string>
#include <tuple>
#include <utility>

#include <catch2/catch_test_macros.hpp>
#include <catch2/catch_tostring.hpp>
#include <catch2/matchers/catch_matchers_templated.hpp>

#include <viewkit/compare.hpp>
#include <viewkit/print.hpp>

namespace viewkit {

namespace detail {

/// `Instance` is the execution space that compares, or nothing for that of the actual View.
template <class Expected, class... Instance>
class ViewMatcher : public Catch::Matchers::MatcherGenericBase {
 public:
  ViewMatcher(Expected expected, const Tolerance& tolerance, const Instance&... instance)
      : expected_(std::move(expected)), tolerance_(tolerance), instance_(instance...) {}

  template <class Actual>
  bool match(const Actual& actual) const {
    const Comparison result =
        viewkit::compare(std::get<Instance>(instance_)..., actual, expected_, tolerance_);
    std::ostringstream report;
    report << ": " << result;
    report_ = report.str();
    m_cachedToString.clear();  // Or a matcher that is used twice would repeat its first report.
    return result.ok();
  }

  std::string describe() const override { return "matches the expected values" + report_; }

 private:
  Expected expected_;
  Tolerance tolerance_;
  std::tuple<Instance...> instance_;
  mutable std::string report_;
};

}  // namespace detail

/// `CHECK_THAT(actual, Matches(expected, tolerance))` runs compare, and shows its report on
/// failure.
template <class Exec, class Expected, detail::IfExecutionSpace<Exec> = 0>
detail::ViewMatcher<Expected, Exec> Matches(const Exec& exec, Expected expected,
                                            const Tolerance& tolerance = Tolerance::exact()) {
  return {std::move(expected), tolerance, exec};
}

template <class Expected, detail::IfNotExecutionSpace<Expected> = 0>
detail::ViewMatcher<Expected> Matches(Expected expected,
                                      const Tolerance& tolerance = Tolerance::exact()) {
  return {std::move(expected), tolerance};
}

}  // namespace viewkit

/// Shows a View in an assertion, or by CAPTURE, as print does.
template <class Data, class... Properties>
struct Catch::StringMaker<Kokkos::View<Data, Properties...>> {
  using View = Kokkos::View<Data, Properties...>;

  static std::string convert(const View& view) {
    if constexpr (viewkit::detail::has_text<viewkit::detail::ElementOf<View>>) {
      std::string text = viewkit::to_string(view);
      text.pop_back();  // Catch2 ends the line itself.
      return text;
    } else {
      return viewkit::detail::argument_text("View", view);
    }
  }
};
