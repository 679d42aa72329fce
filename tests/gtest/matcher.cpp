// The matcher and the printer, under the main of viewkit::gtest.
#include <gtest/gtest-spi.h>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_OffsetView.hpp>

#include <viewkit/fill.hpp>
#include <viewkit/gtest.hpp>

namespace {

using testing::HasSubstr, testing::Not, testing::PrintToString, viewkit::gtest::Matches;

/// The message of the one failure that `action` reports.
template <class Action>
std::string failure_of(const Action& action) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    action();
  }
  return results.size() == 1 ? results.GetTestPartResult(0).message() : "";
}

TEST(Matches, TakesWhatCompareTakes) {
  const Kokkos::View<double*> x("x", 3);
  viewkit::fill(x, viewkit::iota());
  EXPECT_THAT(x, Matches(x));
  EXPECT_THAT(x, Matches(Kokkos::DefaultExecutionSpace(), std::vector{0, 1, 2}));
  EXPECT_THAT(x, Matches(1, viewkit::Tolerance::absolute(1)));
  EXPECT_THAT(x, Not(Matches(1)));
}

TEST(Matches, ShowsTheReportAndNotTheValues) {
  const Kokkos::View<double***> u("u", 9, 9, 9);
  viewkit::fill(u, viewkit::iota());
  const std::string message = failure_of([&] { EXPECT_THAT(u, Matches(0.5)); });
  EXPECT_THAT(message, HasSubstr("View \"u\" (9 x 9 x 9), 729 of 729 elements (100%) differ"));
  EXPECT_THAT(message, HasSubstr("at (0, 0, 1): actual 1, expected 0.5"));
  EXPECT_LT(std::count(message.begin(), message.end(), '\n'), 14);
  EXPECT_THAT(PrintToString(u), HasSubstr("728]]]"));
}

TEST(PrintTo, ShowsEachContainer) {
  const Kokkos::View<int*> x("x", 2);
  EXPECT_EQ(PrintToString(x), "\"x\": int, 2\n[0 0]");
  EXPECT_EQ(PrintToString(Kokkos::DynRankView<int>("x", 2)), PrintToString(x));
  EXPECT_THAT(PrintToString(Kokkos::Experimental::OffsetView<int*>(x, {-1})),
              HasSubstr("indices (-1) to (0)"));
}

}  // namespace
