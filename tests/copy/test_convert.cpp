#include <cmath>
#include <limits>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>

#include <viewkit/catch2.hpp>
#include <viewkit/convert.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mirror.hpp>

#include "support/scratch.hpp"

namespace viewkit::test {
namespace {

template <class To, class From>
auto converted(std::initializer_list<From> values) {
  const Kokkos::View<const From*, Kokkos::HostSpace> given(values.begin(), values.size());
  Kokkos::View<To*> result("result", values.size());
  convert(result, to_device(given));
  return result;
}

template <class T>
using Limits = std::numeric_limits<T>;
constexpr double infinity = Limits<double>::infinity(), nan = Limits<double>::quiet_NaN();

TEMPLATE_TEST_CASE("floats become the nearest integer that there is", "", std::int8_t,
                   std::uint16_t, int, std::int64_t, std::uint64_t) {
  using T = TestType;
  constexpr T least = Limits<T>::min(), most = Limits<T>::max(),
              minus_two = least < 0 ? T(-2) : T(0);
  const std::vector<T> expected{0, 2, 2, 3, minus_two, most, least, most, least, 0};
  CHECK_THAT(converted<T>({0.5, 1.5, 2.5, 2.51, -2.5, 1e30, -1e30, infinity, -infinity, nan}),
             Matches(expected));
  CHECK_THAT(converted<T>({static_cast<float>(most), -0.4f}), Matches(std::vector<T>{most, 0}));
}

TEST_CASE("integers stop at the ends of a narrower range") {
  CHECK_THAT(converted<std::uint8_t>({-1, 255, 256}), Matches(std::vector{0, 255, 255}));
  CHECK_THAT(converted<std::int8_t>({-129, -128, 128}), Matches(std::vector{-128, -128, 127}));
  CHECK_THAT(converted<std::int64_t>({Limits<std::uint64_t>::max()}),
             Matches(Limits<std::int64_t>::max()));
  CHECK_THAT(converted<std::uint64_t>({Limits<std::int64_t>::min()}), Matches(0));
  CHECK_THAT(converted<bool>({0.0, -0.0, 0.25, nan}),
             Matches(std::vector{false, false, true, true}));
  CHECK_THAT(converted<int>({true, false}), Matches(std::vector{1, 0}));
}

TEST_CASE("floats round once, and overflow to an infinity") {
  CHECK_THAT(converted<float>({0.1, 1e300, -1e300, 1e-300, nan}),
             Matches(std::vector<double>{0.1f, infinity, -infinity, 0, nan},
                     Tolerance::exact().equal_nan()));
  CHECK_THAT(converted<float>({16777217, 16777219}), Matches(std::vector{16777216, 16777220}));
  using Kokkos::complex;
  CHECK_THAT(converted<complex<float>>({complex<double>(0.1, -0.2)}),
             Matches(complex<float>(0.1f, -0.2f)));
  CHECK_THAT(converted<complex<double>>({3}), Matches(complex<double>(3, 0)));

  // As a float, this would be a tie between two halves.
  const double above_tie = 1 + 0x1p-11 + 0x1p-40;
  CHECK(detail::rounded_to_odd(above_tie) == 1 + 0x1p-11f + 0x1p-23f);
  CHECK(detail::rounded_to_odd(0x1p-40 - 1) == 0x1p-24f - 1);
  CHECK(detail::rounded_to_odd((std::int64_t{1} << 40) + 1) == 0x1p40f + 0x1p17f);
  using Half = Kokkos::Experimental::half_t;
  if constexpr (sizeof(Half) == 2)
    CHECK_THAT(converted<Half>({above_tie, 7e4}), Matches(std::vector{1 + 0x1p-10, infinity}));
}

TEST_CASE("convert takes any layouts and spaces, and leaves gaps alone") {
  for (const int rows : {0, 1, 37, 9000}) {
    const Kokkos::View<double**, Kokkos::LayoutLeft> source("source", rows, 1001);
    const Kokkos::View<float**, Kokkos::LayoutLeft> same("same", rows, 1001);
    const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> wide("wide", rows, 1003);
    const auto inner = Kokkos::subview(wide, Kokkos::ALL, Kokkos::pair(1, 1002));
    fill(source, iota());
    convert(same, source);
    CHECK_THAT(same, Matches(source));
    convert(inner, source);
    CHECK_THAT(inner, Matches(source));
    CHECK_THAT(Kokkos::subview(wide, Kokkos::ALL, 1002), Matches(0));
    fill(same, constant(-1));
    convert(same, inner);
    CHECK_THAT(same, Matches(source));
  }
}

TEMPLATE_TEST_CASE("rows of any length convert to and from 16 bits as single numbers do", "[paths]",
                   detail::Float16, detail::BFloat16) {
  using Floats = Kokkos::View<float**, Kokkos::LayoutRight, Kokkos::HostSpace>;
  constexpr int rows = 50;
  for (int columns = 1; columns <= 35; ++columns) {
    CAPTURE(columns);
    const auto inner = [&](const auto& view) {
      return Kokkos::subview(view, Kokkos::ALL, Kokkos::pair(1, 1 + columns));
    };
    const Floats given("given", rows, columns + 2), back("back", rows, columns + 3);
    const Kokkos::View<TestType**, Kokkos::LayoutRight, Kokkos::HostSpace> narrow("narrow", rows,
                                                                                  columns + 4);
    fill(given, uniform(-2.0, 2.0, columns));
    int row = 0;  // Subnormal results, overflow and ties of both types.
    for (const float x : {3e-6f, -1e-40f, 65520.0f, 3.4e38f, 1 + 0x1p-8f, 1 + 0x3p-11f, -0.0f})
      given(row++, columns) = x;
    convert(inner(narrow), inner(given));
    convert(inner(back), inner(narrow));
    int wrong = 0;
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns + 3; ++j) {
        const TestType expected(j >= 1 && j <= columns ? given(i, j) : 0.0f);
        wrong += narrow(i, j).bits != expected.bits || back(i, j) != static_cast<float>(expected);
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("convert refuses other extents and overlap") {
  using Catch::Matchers::ContainsSubstring;
  const Kokkos::View<float*> floats("floats", 4);
  CHECK_THROWS_WITH(convert(floats, Kokkos::View<int*>("ints", 5)),
                    ContainsSubstring("must have the same extents"));
  CHECK_THROWS_WITH(convert(floats, Kokkos::View<int*>(reinterpret_cast<int*>(floats.data()), 4)),
                    ContainsSubstring("must not overlap"));
}

}  // namespace
}  // namespace viewkit::test
