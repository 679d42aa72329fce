#include <numeric>

#include <viewkit/dot.hpp>

#include "reduction_data.hpp"

using namespace reduction_test;
using viewkit::Summation;

namespace {

constexpr Summation summations[] = {Summation::fast, Summation::reproducible};

template <class T>
T read(const Kokkos::View<T>& view) {
  T value{};
  Kokkos::deep_copy(value, view);
  return value;
}

/// Four results for each row: the team and the serial dot, in both summations.
struct DotsInKernel {
  Strided<const ComplexDouble**> xs;
  Strided<const ComplexDouble**> ys;
  Kokkos::View<ComplexDouble*> out;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    const int i = team.league_rank();
    const auto x = Kokkos::subview(xs, i, Kokkos::ALL);
    const auto y = Kokkos::subview(ys, i, Kokkos::ALL);
    const ComplexDouble fast = viewkit::team::dot(team, x, y);
    const ComplexDouble reproducible = viewkit::team::dot(team, x, y, Summation::reproducible);
    if (team.team_rank() != team.team_size() - 1) return;
    out(4 * i) = fast;
    out(4 * i + 1) = reproducible;
    out(4 * i + 2) = viewkit::serial::dot(x, y);
    out(4 * i + 3) = viewkit::serial::dot(x, y, Summation::reproducible);
  }
};

}  // namespace

TEMPLATE_TEST_CASE("dot and sum are right at every length, stride and alignment", "", float, double,
                   ComplexFloat, ComplexDouble) {
  using T = TestType;
  const Kokkos::View<T> result("result");
  for (const Index n : {0, 1, 2, 3, 5, 15, 16, 17, 127, 511, 512, 513, 1025, 2049, 8193, 70001}) {
    const auto x = small_integers<T>(n, 1);
    const auto y = small_integers<T>(n, 2);
    const T expected = reference_dot(x, y, 0, n);
    for (const auto& [stride, offset] : {std::pair{1, 0}, {1, 1}, {3, 2}}) {
      const Placed<T> xs(x, stride, offset);
      const Placed<T> ys(y, 1, 0);
      for (const Summation summation : summations) {
        CAPTURE(n, stride, offset, summation);
        CHECK(viewkit::dot(xs.first_row, ys.first_row, summation) == expected);
        Kokkos::deep_copy(result, T(99));
        viewkit::dot(Exec(), ys.first_row, xs.first_row, result, summation);
        CHECK(read(result) == viewkit::detail::conjugate_if(true, expected));
        CHECK(viewkit::sum(xs.first_row, summation) == std::accumulate(x.begin(), x.end(), T(0)));
      }
    }
  }
}

TEST_CASE("dot conjugates x") {
  const auto i = upload<ComplexDouble>({{0, 1}});
  CHECK(viewkit::dot(i, i) == ComplexDouble(1, 0));
  CHECK(viewkit::dot(upload<ComplexDouble>({{1, 2}, {3, -1}}),
                     upload<ComplexDouble>({{2, 1}, {1, 1}})) == ComplexDouble(6, 1));
}

TEST_CASE("dot writes a result on the host") {
  const auto x = upload<float>({1, 2, 3});
  const Kokkos::View<float, Kokkos::HostSpace> result("result");
  viewkit::dot(x, x, result);
  Exec().fence();
  CHECK(result() == 14);
}

TEMPLATE_TEST_CASE("the error of the fast sum does not grow with the length", "", float, double) {
  using T = TestType;
  constexpr Index n = Index{1} << 25;
  const auto ones = upload<T>({1});
  const auto tenths = upload<T>({T(0.1)});
  const Strided<T*> x(ones.data(), Kokkos::LayoutStride(n, 0));
  const Strided<T*> y(tenths.data(), Kokkos::LayoutStride(n, 0));
  const T bound = 8 * std::numeric_limits<T>::epsilon() * T(0.1) * n;
  CHECK(viewkit::dot(x, x) == 33554432);
  CHECK(std::abs(viewkit::dot(x, y) - T(0.1) * n) <= bound);
  CHECK(std::abs(viewkit::sum(y) - T(0.1) * n) <= bound);
}

TEST_CASE("the fast dot gives the same bits on every run, wherever the data lie") {
  std::minstd_rand random(1);
  std::vector<double> values(100003);
  for (double& value : values) value = 1.0 / static_cast<double>(random());
  const Placed<double> aligned(values, 1, 0);
  const Placed<double> shifted(values, 1, 1);
  const double first = viewkit::dot(aligned.first_row, aligned.first_row);
  for (int run = 0; run < 20; ++run) {
    REQUIRE(viewkit::dot(shifted.first_row, aligned.first_row) == first);
  }
}

TEMPLATE_TEST_CASE("the fast sum keeps infinities", "", float, double) {
  constexpr TestType infinity = std::numeric_limits<TestType>::infinity();
  std::vector<TestType> values(5000, 1);
  values[77] = -infinity;
  CHECK(viewkit::sum(upload(values)) == -infinity);
  values[4999] = infinity;
  CHECK(std::isnan(viewkit::sum(upload(values))));
}

TEST_CASE("sum takes any rank and skips the gaps") {
  const Kokkos::View<double> scalar("scalar");
  Kokkos::deep_copy(scalar, 2.5);
  CHECK(viewkit::sum(scalar) == 2.5);
  CHECK(viewkit::sum(Kokkos::View<double>()) == 0);
  CHECK(viewkit::sum(Kokkos::View<double***>("empty", 4, 0, 3)) == 0);

  for (const auto& [rows, columns] : {std::pair{11, 7}, {3, 20000}, {20000, 3}, {300, 300}}) {
    const auto values = small_integers<double>(rows * columns, 3);
    for (const Placement& at : {Placement{columns + 1, 1}, {1, rows + 2, 1}, {1, rows}}) {
      CAPTURE(rows, columns, at.row_stride);
      CHECK(viewkit::sum(Placed<double>(values, rows, columns, at).matrix) ==
            std::accumulate(values.begin(), values.end(), 0.0));
    }
  }

  // Each of eight indices adds 3^d to the offset, which is also the value there.
  std::vector<double> offsets(6561);
  std::iota(offsets.begin(), offsets.end(), 0.0);
  const auto memory = upload(offsets);
  const Strided<double********> corners(
      memory.data(), Kokkos::LayoutStride(2, 9, 2, 1, 2, 2187, 2, 3, 2, 81, 2, 27, 2, 729, 2, 243));
  CHECK(viewkit::sum(corners, Summation::reproducible) == 128 * 3280);
}

TEST_CASE("narrow types are summed in wide ones") {
  const auto bytes = upload(std::vector<std::int8_t>(1001, -100));
  CHECK(viewkit::dot(bytes, bytes) == 10010000);
  CHECK(viewkit::sum(bytes, Summation::reproducible) == -100100);

  using Half = Kokkos::Experimental::half_t;
  const auto halves = upload(std::vector<Half>(5001, Half(3.0f)));
  for (const Summation summation : summations)
    CHECK(viewkit::dot(halves, halves, summation) == 45009);
}

TEST_CASE("serial::dot and team::dot work inside a kernel") {
  constexpr int rows = 5;
  constexpr int columns = 333;
  const auto x = small_integers<ComplexDouble>(rows * columns, 1);
  const auto y = small_integers<ComplexDouble>(rows * columns, 2);
  const Placed<ComplexDouble> xs(x, rows, columns, {columns, 1});
  const Placed<ComplexDouble> ys(y, rows, columns, {1, rows + 1});
  const Kokkos::View<ComplexDouble*> out("out", 4 * rows);
  Kokkos::parallel_for(teams(rows), DotsInKernel{xs.matrix, ys.matrix, out});
  const auto results = download(out);
  for (int i = 0; i < 4 * rows; ++i) {
    CHECK(results[i] == reference_dot(x, y, i / 4 * columns, (i / 4 + 1) * columns));
  }
}

TEST_CASE("dot refuses vectors of different lengths before it writes") {
  const Kokkos::View<float*> x("left", 3);
  const Kokkos::View<float*> y("right", 4);
  const Kokkos::View<float> result("result");
  Kokkos::deep_copy(result, 99);
  CHECK_THROWS_WITH(viewkit::dot(x, y),
                    "viewkit::dot: x \"left\" (3) and y \"right\" (4) must have the same length");
  CHECK_THROWS_AS(viewkit::dot(x, y, result), viewkit::Error);
  CHECK(read(result) == 99);
  CHECK_THROWS_WITH(viewkit::dot(x, x, Kokkos::View<float>()), ContainsSubstring("allocated"));
}
