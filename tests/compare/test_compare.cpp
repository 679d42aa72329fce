#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <sstream>
#include <vector>

#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/catch2.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mirror.hpp>

#include "support/scattered_view.hpp"

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinRel;
using viewkit::compare;
using viewkit::Comparison;
using viewkit::Tolerance;
using Indices = std::vector<std::int64_t>;
using Complex = Kokkos::complex<double>;

namespace {

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
Kokkos::View<T*> view_of(std::vector<T> values) {
  const Kokkos::View<T*> view("values", values.size());
  viewkit::copy(view, Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()));
  Kokkos::fence();
  return view;
}

template <class A, class E>
Comparison compare_one(A actual, E expected, const Tolerance& tolerance = Tolerance::exact()) {
  return compare(view_of<A>({actual}), view_of<E>({expected}), tolerance);
}

std::string report(const Comparison& comparison) {
  std::ostringstream text;
  text << comparison;
  return text.str();
}

}  // namespace

/// Has neither arithmetic nor Members nor text.
struct Token {
  int kind;
  int ignored;
  KOKKOS_FUNCTION bool operator==(const Token& other) const { return kind == other.kind; }
};

struct Particle {
  Kokkos::Array<float, 2> position;
  std::int64_t id;
};
template <>
struct viewkit::Members<Particle> : viewkit::MemberList<&Particle::position, &Particle::id> {};

TEST_CASE("the report says how many differ, how much and where") {
  const auto values = view_of<double>({1, 2.5, 3, 0.25, 5, 6});
  const Kokkos::View<double**, Kokkos::LayoutRight> matrix(values.data(), 2, 3);
  CHECK(report(compare(matrix, std::vector<double>{1, 2, 3, 0.125, 5, 6.0625},
                       Tolerance::relative(0.125))) ==
        "2 of 6 elements (33.3%) differ (rtol 0.125)\n"
        "  largest absolute error 0.5 at (0, 1)\n"
        "  largest relative error 1 at (1, 0)\n"
        "  relative L1 error 0.04, relative L2 error 0.0596\n"
        "  at (0, 1): actual 2.5, expected 2, 1125899906842624 ULP apart\n"
        "  at (1, 0): actual 0.25, expected 0.125, 4503599627370496 ULP apart");
  CHECK(report(compare(values, values)) == "6 of 6 elements match (exact)");
  CHECK_THAT(report(compare(values, 9)), ContainsSubstring("\n  and 1 more"));
}

TEST_CASE("numbers that differ are printed differently") {
  CHECK_THAT(report(compare_one(1.0, std::nextafter(1.0, 2.0))),
             ContainsSubstring("actual 1, expected 1.0000000000000002, 1 ULP apart"));
  CHECK_THAT(report(compare_one(0.1F, 0.1)),
             ContainsSubstring("actual 0.10000000149011612, expected 0.1, 0 ULP apart"));
}

TEST_CASE("NaN matches nothing and an infinity only itself") {
  for (const Tolerance& tolerance : {Tolerance::exact(), Tolerance::absolute(inf),
                                     Tolerance::relative(1e300), Tolerance::ulps(INT64_MAX)}) {
    CAPTURE(tolerance);
    CHECK_FALSE(compare_one(not_a_number, 5.0, tolerance));
    CHECK_FALSE(compare_one(5.0, not_a_number, tolerance.equal_nan()));
    CHECK_FALSE(compare_one(not_a_number, not_a_number, tolerance));
    CHECK(compare_one(not_a_number, -not_a_number, tolerance.equal_nan()));
    CHECK_FALSE(compare_one(1.0, inf, tolerance));
    CHECK_FALSE(compare_one(inf, 1.0, tolerance));
    CHECK(compare_one(inf, inf, tolerance));
    CHECK(compare_one(static_cast<float>(inf), inf, tolerance));
    CHECK_FALSE(compare_one(static_cast<float>(inf), 1e300, tolerance));
    CHECK_FALSE(compare_one(inf, -inf, tolerance));
    CHECK(compare_one(0.0, -0.0, tolerance));
    CHECK(compare_one(Complex(inf, 1), Complex(inf, 1), tolerance));
    CHECK_FALSE(compare_one(Complex(inf, 1), Complex(inf, 2), tolerance));
    CHECK_FALSE(compare_one(Complex(1, not_a_number), Complex(1, 0), tolerance));
  }
  const Comparison result = compare(view_of<double>({1, 9, not_a_number}), 1.0);
  CHECK(result.max_abs_error == inf);
  CHECK(result.max_abs_indices == Indices{2});
  CHECK(result.relative_l2_error == inf);
}

TEST_CASE("a tolerance includes its bound and no more") {
  CHECK(compare_one(1.5, 1.0, Tolerance::absolute(0.5)));
  CHECK_FALSE(compare_one(std::nextafter(1.5, 2.0), 1.0, Tolerance::absolute(0.5)));
  CHECK(compare_one(1.0, 2.0, Tolerance::relative(0.5)));
  CHECK_FALSE(compare_one(2.0, 1.0, Tolerance::relative(0.5)));
  CHECK(compare_one(2.0, 1.0, Tolerance::relative(0.5, 0.5)));
  CHECK(compare_one(Complex(4, 5), Complex(1, 1), Tolerance::absolute(5)));
  CHECK_FALSE(compare_one(Complex(4, 5), Complex(1, 1), Tolerance::absolute(4.99)));

  constexpr float tiny = std::numeric_limits<float>::denorm_min();
  CHECK(compare_one(-tiny, tiny, Tolerance::ulps(2)));
  CHECK_FALSE(compare_one(-tiny, tiny, Tolerance::ulps(1)));
  CHECK(compare_one(0.1F, 0.1, Tolerance::ulps(0)));
  CHECK_FALSE(compare_one(1.7e308, -1.7e308, Tolerance::ulps(INT64_MAX)));

  CHECK_THROWS_WITH(Tolerance::absolute(-1), ContainsSubstring("atol must be 0 or more"));
  CHECK_THROWS_WITH(Tolerance::relative(not_a_number), ContainsSubstring("rtol must be 0 or more"));
  CHECK_THROWS_WITH(Tolerance::relative(inf), ContainsSubstring("rtol must be finite"));
  CHECK_THROWS_WITH(Tolerance::ulps(-1), ContainsSubstring("count must be 0 or more"));
}

TEST_CASE("errors are right for a zero reference and at the ends of double's range") {
  const Comparison zero = compare(view_of<double>({3, -4}), 0);
  CHECK(zero.mismatches == 2);
  CHECK(zero.max_rel_error == 0);
  CHECK(zero.relative_l1_error == 7);
  CHECK(zero.relative_l2_error == 5);

  for (const double unit : {0x1p-1070, 0x1p-600, 1.0, 0x1p600, 0x1p1021}) {
    CAPTURE(unit);
    const Comparison result =
        compare(view_of<double>({3 * unit, 5 * unit}), view_of<double>({3 * unit, 4 * unit}));
    CHECK_THAT(result.relative_l1_error, WithinRel(1.0 / 7));
    CHECK_THAT(result.relative_l2_error, WithinRel(1.0 / 5));
    CHECK_THAT(compare_one(Complex(), Complex(3 * unit, 4 * unit)).max_abs_error,
               WithinRel(5 * unit));
  }
}

TEST_CASE("an error or a bound beyond double's range is still judged") {
  const Complex huge(1.5e308, 1.5e308);
  const Comparison from_zero = compare_one(Complex(0), huge, Tolerance::relative(1e-9));
  CHECK(!from_zero.ok());
  CHECK(from_zero.max_rel_error == 1);
  CHECK(compare_one(Complex(1.5e308, 1.4e308), huge, Tolerance::relative(0.05)).ok());
  CHECK(!compare_one(Complex(1.5e308, 1.4e308), huge, Tolerance::relative(0.04)).ok());
  CHECK(compare_one(Complex(1.5e308, 1.4e308), huge, Tolerance::absolute(2e307)).ok());
  CHECK(!compare_one(-1.5e308, 1.5e308, Tolerance::relative(1.9)).ok());
  CHECK(compare_one(-1.5e308, 1.5e308, Tolerance::relative(2.1)).ok());
}

TEST_CASE("long double is compared in its own range and steps") {
  const auto check = [](long double actual, long double expected, const Tolerance& tolerance) {
    return compare(Kokkos::View<long double, Kokkos::HostSpace>(&actual), expected, tolerance).ok();
  };
  using Limits = std::numeric_limits<long double>;
  for (const long double x :
       {Limits::denorm_min() * 1000, Limits::min(), 1.0L, -2.0L, Limits::max() / 4}) {
    CAPTURE(x);
    const long double below = std::nextafter(x, 0.0L), above = std::nextafter(x, 2 * x);
    CHECK(check(x, x, Tolerance::exact()));
    CHECK(!check(above, x, Tolerance::exact()));
    CHECK(check(above, below, Tolerance::ulps(2)));
    CHECK(!check(above, below, Tolerance::ulps(1)));
    CHECK(check(2 * x, x, Tolerance::relative(1.01)));
    CHECK(!check(2 * x, x, Tolerance::relative(0.99)));
    CHECK(!check(Limits::infinity(), x, Tolerance::relative(1)));
  }
}

TEST_CASE("a number is judged the same alone and within a long run") {
  const auto check = [](auto zero) {
    using T = decltype(zero);
    using Limits = std::numeric_limits<T>;
    const T numbers[] = {0,
                         1,
                         1 + Limits::epsilon(),
                         -3,
                         Limits::denorm_min(),
                         Limits::min(),
                         Limits::max(),
                         Limits::infinity(),
                         Limits::quiet_NaN()};
    for (const Tolerance& tolerance :
         {Tolerance::exact(), Tolerance::ulps(1), Tolerance::absolute(4)}) {
      for (const T actual : numbers) {
        for (const T expected : numbers) {
          CAPTURE(tolerance, actual, expected);
          std::vector<T> a(16), e(16);
          a[11] = actual, e[11] = expected;
          const Comparison alone = compare_one(actual, expected, tolerance);
          const Comparison within = compare(view_of(a), view_of(e), tolerance);
          CHECK(within.mismatches == alone.mismatches);
          CHECK(within.max_abs_error == alone.max_abs_error);
          CHECK(within.max_rel_error == alone.max_rel_error);
          CHECK(within.max_rel_indices == Indices(alone.max_rel_indices.size(), 11));
          CHECK_THAT(within.relative_l2_error, WithinRel(alone.relative_l2_error));
        }
      }
    }
  };
  check(0.0F);
  check(0.0);
}

TEST_CASE("integers are compared exactly") {
  constexpr std::int64_t big = std::int64_t{1} << 62;
  CHECK(compare_one(big + 1, big).max_abs_error == 1);
  CHECK_FALSE(compare_one(big + 1, std::int64_t{0}, Tolerance::absolute(0x1p62)));
  CHECK(compare_one(big, std::int64_t{0}, Tolerance::absolute(0x1p62)));
  CHECK(compare_one(INT64_MIN, INT64_MAX).max_abs_error == 0x1p64);
  CHECK(compare_one(std::uint64_t{1}, std::int64_t{2}, Tolerance::ulps(1)));
  CHECK_FALSE(compare_one(UINT64_MAX, std::int64_t{-1}, Tolerance::absolute(1e18)));
  CHECK(compare_one(big, 0x1p62));
  CHECK(compare_one(big + 1, 0x1p62).max_abs_error == 1);
  CHECK(compare_one(std::int64_t{-3}, -2.75).max_abs_error == 0.25);
  CHECK(compare_one(std::int64_t{1}, -2.75).max_abs_error == 3.75);
  const __int128_t huge = __int128_t{big} << 60;
  CHECK(compare_one(huge + 3, huge).max_abs_error == 3);
}

TEST_CASE("arithmetic on 128 bits agrees with the compiler's") {
  using namespace viewkit::detail;
  std::mt19937_64 random(1);
  int wrong = 0;
  for (int trial = 0; trial < 100000; ++trial) {
    // One bit more than a double holds, so that many values are ties or just beside one.
    const Uint128 value = (Uint128{random() >> 10} << random() % 75) + random() % 3 - 1;
    wrong += wide_to_double(value) != static_cast<double>(value);
    wrong += wide_to_double(Int128(value)) != static_cast<double>(Int128(value));

    const double real = std::ldexp(static_cast<double>(random() >> 11), trial % 130 - 54);
    wrong += wide_floor(real) != static_cast<Uint128>(real);

    const std::uint64_t divisor = (random() >> (1 + trial % 63)) | 1, quotient = random();
    wrong += wide_quotient(Uint128{quotient} * divisor + random() % divisor, divisor) != quotient;
  }
  CHECK(wrong == 0);
}

TEST_CASE("structs compare by member, and other types by ==") {
  const Particle particle{{{1, 2}}, 7};
  CHECK(compare_one(Particle{{{1, 2.5}}, 7}, particle, Tolerance::absolute(0.5)));
  const Comparison result = compare_one(Particle{{{1, 2.5}}, 9}, particle);
  CHECK(result.mismatches == 1);
  CHECK(result.max_abs_error == 2);
  CHECK_THAT(report(result), ContainsSubstring("actual ((1, 2.5), 9), expected ((1, 2), 7)"));

  CHECK(compare_one(Token{1, 2}, Token{1, 3}));
  CHECK_FALSE(compare_one(Token{1, 2}, Token{2, 2}, Tolerance::absolute(9)));
  CHECK(compare(Kokkos::View<bool*>("flags", 2), std::vector{false, true}).mismatches == 1);
}

TEST_CASE("different shapes fail and say so") {
  const Kokkos::View<float**> a("a", 2, 3);
  CHECK(report(compare(a, Kokkos::View<float**>("b", 3, 2))) ==
        "actual \"a\" (2 x 3) and expected \"b\" (3 x 2) differ in shape");
  CHECK_FALSE(compare(a, Kokkos::View<float*>("flat", 6)));
  CHECK_FALSE(compare(a, std::vector<float>(5)));
  CHECK_FALSE(compare(Kokkos::View<float**>("none", 0, 3), a));
  CHECK(compare(Kokkos::View<float**>("none", 0, 3), 1));
  CHECK(compare(Kokkos::View<float>("scalar"), 1).mismatches == 1);
}

TEST_CASE("any two layouts agree with a plain loop, and gaps are not read") {
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    const auto extents = ScatteredView<float>::random_extents(random);
    CAPTURE(round, extents);
    const ScatteredView<float> actual(extents, random);
    const ScatteredView<float> expected(extents, random);
    // A narrow range of integers gives both matches and ties for the worst error.
    const auto generator = [&](int side) {
      return viewkit::uniform(1 << 23, 8388612, round + side);
    };
    for (const int side : {0, 1}) {
      const auto& operand = side == 0 ? actual : expected;
      viewkit::fill(operand.storage, viewkit::constant(not_a_number));
      viewkit::fill(operand.view, generator(side));
    }

    const double allowed = 1 + round % 3;
    Indices positions;
    std::int64_t worst = -1;
    double largest = 0;
    double largest_relative = 0;
    double errors = 0;
    double references = 0;
    for (std::int64_t p = 0; p < static_cast<std::int64_t>(actual.view.size()); ++p) {
      const double reference = viewkit::generate<float>(generator(1), p);
      const double error = std::abs(viewkit::generate<float>(generator(0), p) - reference);
      if (error > allowed) positions.push_back(p);
      if (error > largest) largest = error, worst = p;
      largest_relative = std::max(largest_relative, error / reference);
      errors += error;
      references += reference;
    }

    const Comparison result = compare(actual.view, expected.view, Tolerance::absolute(allowed));
    REQUIRE(result.mismatches == static_cast<std::int64_t>(positions.size()));
    REQUIRE(result.first_mismatches.size() == std::min<std::size_t>(positions.size(), 5));
    for (std::size_t i = 0; i < result.first_mismatches.size(); ++i) {
      CHECK(result.first_mismatches[i].position == positions[i]);
    }
    CHECK(result.max_abs_error == largest);
    CHECK(result.max_rel_error == largest_relative);
    if (worst < 0) continue;
    const auto& at = result.max_abs_indices;
    CHECK(static_cast<std::int64_t>((at[0] * extents[1] + at[1]) * extents[2] + at[2]) == worst);
    CHECK_THAT(result.relative_l1_error, WithinRel(errors / references));
  }
}

TEST_CASE("large Views in different spaces, layouts and precisions") {
  const Kokkos::View<float**, Kokkos::LayoutLeft> device("device", 2100, 2001);
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> host("host", 2100, 2001);
  viewkit::fill(device, viewkit::iota());
  viewkit::fill(host, viewkit::iota());
  host(2099, 7) = -1;
  const Kokkos::DefaultHostExecutionSpace host_space;
  Kokkos::fence();
  for (const Comparison& result : {compare(device, host), compare(host_space, device, host)}) {
    REQUIRE(result.mismatches == 1);
    CHECK(result.first_mismatches[0].indices == Indices{2099, 7});
    CHECK(result.first_mismatches[0].actual == "4200106");
  }
}

TEST_CASE("require_close and Matches carry the report") {
  const auto values = view_of<double>({1, 2});
  CHECK_NOTHROW(viewkit::require_close(values, 1.5, Tolerance::absolute(0.5)));
  CHECK_THROWS_WITH(viewkit::require_close(values, 1),
                    "viewkit::require_close: " + report(compare(values, 1)));

  CHECK_THAT(values, viewkit::Matches(std::vector{1.0, 2.0}));
  CHECK_THAT(values, !viewkit::Matches(Kokkos::DefaultExecutionSpace(), 1.0));
  const auto matcher = viewkit::Matches(1.0);
  for (const auto& view : {values, view_of<double>({3, 4})}) {
    CHECK_FALSE(matcher.match(view));
    CHECK_THAT(matcher.toString(), ContainsSubstring(report(compare(view, 1))));
  }
  CHECK(Catch::Detail::stringify(values) + '\n' == viewkit::to_string(values));
}

// tests.cmake runs it, and reads what it prints.
TEST_CASE("a failed assertion shows the report", "[.failing]") {
  REQUIRE_THAT(view_of<double>({1, 2}), viewkit::Matches(1.0));
}
