// Reductions along axes, on drawn shapes and layouts, against loops over the host's values.
#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/inner_products.hpp>
#include <viewkit/minmax.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/norm.hpp>

#include "support/arrays.hpp"

using namespace reduction_test;
using viewkit::along, viewkit::NanPolicy, viewkit::Norm, viewkit::Summation;
namespace detail = viewkit::detail;

namespace {

/// Drawn extents, and `count` of their axes in a drawn order.
struct Draw {
  std::vector<Index> extents;
  viewkit::Along axes;
  std::vector<Index> rest;
  std::vector<Index> output_of;  ///< By row-major position.
  Index outputs = 1;

  Draw(int rank, int count, double most, std::mt19937& random)
      : extents(random_extents(rank, most, random)) {
    axes = {count, {0, 1, 2, 3, 4, 5, 6, 7}};
    std::shuffle(axes.axes, axes.axes + rank, random);
    output_of = {0};
    for (int d = 0; d < rank; ++d) {
      const bool is_kept = std::count(axes.axes, axes.axes + count, d) == 0;
      if (is_kept) rest.push_back(extents[d]), outputs *= extents[d];
      std::vector<Index> longer;
      for (const Index output : output_of) {
        for (Index i = 0; i < extents[d]; ++i)
          longer.push_back(is_kept ? output * extents[d] + i : output);
      }
      output_of = longer;
    }
  }

  template <class T, class Join>
  std::vector<T> reduce(T first, const Join& join) const {
    std::vector<T> results(outputs, first);
    for (std::size_t i = 0; i < output_of.size(); ++i) join(results[output_of[i]], i);
    return results;
  }
};

template <class T>
double square_of(const T& value) {
  return detail::real_part(detail::conjugate_if(true, value) * value);
}

template <class T, int rank, int count>
void check_drawn(std::mt19937& random, double most) {
  using Real = RealOf<T>;
  const Draw draw(rank, count, most, random);
  const auto how = random() % 2 == 0 ? Summation::fast : Summation::reproducible;
  CAPTURE(draw.extents, draw.rest, how);
  const Array<T, rank> x(draw.extents, random), y(draw.extents, random);
  const Array<T, rank - count> out(draw.rest, random);
  const Array<Real, rank - count> reals(draw.rest, random), more_reals(draw.rest, random);

  viewkit::sum(x.view, draw.axes, out.view, how);
  CHECK(out.read() == draw.reduce(T(0), [&](T& sum, Index i) { sum += x.values[i]; }));
  viewkit::dot(x.view, y.view, draw.axes, out.view, how);
  CHECK(out.read() == draw.reduce(T(0), [&](T& sum, Index i) {
    sum += detail::conjugate_if(true, x.values[i]) * y.values[i];
  }));

  const auto roots = [](const std::vector<double>& squares) {
    std::vector<Real> results;
    results.reserve(squares.size());
    for (const double square : squares) results.push_back(static_cast<Real>(std::sqrt(square)));
    return results;
  };
  viewkit::norm(x.view, draw.axes, reals.view, Norm::two, how);
  CHECK(reals.read() ==
        roots(draw.reduce(0.0, [&](double& sum, Index i) { sum += square_of(x.values[i]); })));
  viewkit::norm(x.view, draw.axes, reals.view, Norm::max, how);
  CHECK(reals.read() == roots(draw.reduce(0.0, [&](double& max, Index i) {
          max = std::max(max, square_of(x.values[i]));
        })));

  if constexpr (!detail::is_complex<T>) {
    viewkit::norm(x.view, draw.axes, reals.view, Norm::one, how);
    CHECK(reals.read() ==
          draw.reduce(T(0), [&](T& sum, Index i) { sum += std::abs(x.values[i]); }));
    if (x.values.empty()) return;
    viewkit::minmax(x.view, draw.axes, reals.view, more_reals.view);
    CHECK(reals.read() ==
          draw.reduce(T(9), [&](T& min, Index i) { min = std::min(min, x.values[i]); }));
    CHECK(more_reals.read() ==
          draw.reduce(T(-9), [&](T& max, Index i) { max = std::max(max, x.values[i]); }));
  }
}

}  // namespace

TEMPLATE_TEST_CASE("any axes of any layout", "", float, double, ComplexFloat, ComplexDouble) {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    const double most = round % 3 == 0 ? 400000 : 5000;
    check_drawn<TestType, 3, 1>(random, most);
    check_drawn<TestType, 3, 2>(random, most);
  }
}

TEST_CASE("all axes, none, and a high rank") {
  std::mt19937 random(2);
  for (int round = 0; round < 20; ++round) {
    check_drawn<float, 3, 3>(random, 300000);
    check_drawn<float, 3, 0>(random, 3000);
    check_drawn<float, 8, 5>(random, 30000);
  }
}

TEMPLATE_TEST_CASE("whole Views of any layout", "", float, double, ComplexFloat, ComplexDouble) {
  using T = TestType;
  std::mt19937 random(7);
  for (int round = 0; round < 100; ++round) {
    const auto extents = random_extents(3, round % 5 == 0 ? 100000 : 4000, random);
    CAPTURE(extents);
    const Array<T, 3> x(extents, random), y(extents, random);
    const auto size = static_cast<Index>(x.values.size());
    double squares = 0, largest = 0, magnitudes = 0;
    for (const T& value : x.values) {
      squares += square_of(value);
      largest = std::max(largest, square_of(value));
      magnitudes += std::sqrt(square_of(value));
    }
    CHECK(viewkit::sum(x.view) == std::accumulate(x.values.begin(), x.values.end(), T(0)));
    CHECK(viewkit::dot(x.view, y.view) == reference_dot(x.values, y.values, 0, size));
    CHECK(viewkit::norm(x.view) == static_cast<RealOf<T>>(std::sqrt(squares)));
    CHECK(viewkit::norm(x.view, Norm::max) == static_cast<RealOf<T>>(std::sqrt(largest)));
    CHECK(std::abs(viewkit::norm(x.view, Norm::one) - magnitudes) <=
          (detail::is_complex<T> ? 1e-6 * magnitudes : 0));
  }
}

// On a host this is the only run of that kernel. Few multiprocessors make small shapes count as
// large.
TEST_CASE("the GPU's kernel under any plan") {
  namespace reduce = detail::reduce;
  std::mt19937 random(3);
  for (int round = 0; round < 150; ++round) {
    const Draw draw(4, 2, 60000, random);
    if (draw.outputs == 0) continue;
    CAPTURE(round, draw.extents, draw.rest);
    const Array<float, 4> x(draw.extents, random), y(draw.extents, random);
    const Array<float, 2> out(draw.rest, random);
    reduce::AxesTuning tuning;
    tuning.part_batches = 1;
    tuning.long_run = 1 << random() % 5;
    tuning.lanes_along = 4 << random() % 5;
    tuning.short_along = 1 << random() % 14;
    tuning.short_across = 1 << random() % 14;
    tuning.longest_whole_row = 1 << random() % 14;
    tuning.uncut_batches = random() % 2 * 8;
    tuning.fewest_tiles = random() % 5;
    reduce::device_axes(
        Exec(), "test", reduce::Products<reduce::FloatSum, float>(),
        reduce::problem_along(draw.axes, detail::shape_of(out.view), x.view, y.view),
        reduce::rounded_into(out.view), 1 << random() % 8, tuning);
    CHECK(out.read() ==
          draw.reduce(0.0F, [&](float& sum, Index i) { sum += x.values[i] * y.values[i]; }));
  }
}

TEST_CASE("the GPU's kernel on a matrix and a vector") {
  namespace reduce = detail::reduce;
  std::mt19937 random(5);
  const Array<float, 1> a({70000}, random), x({256}, random);
  const auto pool = upload(a.values), vector = upload(x.values);
  for (Index k = 0; k <= 256; k += k < 64 ? 1 : 48) {
    for (const bool is_row_major : {false, true}) {
      const Index m = 1 + static_cast<Index>(random() % 270);
      const Index row_stride = is_row_major ? k : 1, column_stride = is_row_major ? 1 : m;
      CAPTURE(m, k, is_row_major);
      const Kokkos::View<float*> out("out", m);
      reduce::device_axes<reduce::AxesForm::matrix_vector>(
          Exec(), "test", reduce::Products<reduce::FloatSum, float>(),
          reduce::axes_problem<float>({pool.data(), {2, {m, k}, {row_stride, column_stride}}},
                                      {vector.data(), {2, {m, k}, {0, 1}}}, 1 << 1, {1, {m}, {1}}),
          reduce::rounded_into(out), 1 + random() % 3);
      std::vector<float> expected(m);
      for (Index i = 0; i < m * k; ++i) {
        expected[i / k] += a.values[i / k * row_stride + i % k * column_stride] * x.values[i % k];
      }
      CHECK(download(out) == expected);
    }
  }
}

TEMPLATE_TEST_CASE("dot of any rank, and results of rank 0", "", float, ComplexDouble) {
  using T = TestType;
  std::mt19937 random(4);
  const Kokkos::View<T> result("result");
  const Kokkos::View<T, Kokkos::HostSpace> on_host("on_host");
  for (int round = 0; round < 30; ++round) {
    const auto extents = random_extents(3, 200000, random);
    const auto how = round % 2 == 0 ? Summation::fast : Summation::reproducible;
    const Array<T, 3> x(extents, random), other(extents, random);
    const auto& y = round % 3 == 0 ? x : other;
    const T expected = reference_dot(x.values, y.values, 0, static_cast<Index>(x.values.size()));
    CHECK(viewkit::dot(x.view, y.view, how) == expected);
    viewkit::dot(x.view, y.view, result, how);
    CHECK(viewkit::to_host(result)() == expected);

    const T total = std::accumulate(x.values.begin(), x.values.end(), T(0));
    viewkit::sum(x.view, result, how);
    viewkit::sum(Exec(), x.view, on_host, how);
    CHECK(viewkit::to_host(result)() == total);
    CHECK(on_host() == total);
  }
}

TEMPLATE_TEST_CASE("inner products of columns", "", float, ComplexDouble) {
  using T = TestType;
  std::mt19937 random(5);
  for (int round = 0; round < 30; ++round) {
    const auto sides = random_extents(3, 300000, random);
    const Index rows = sides[0], p = sides[1], q = std::max<Index>(sides[2], 1);
    const auto how = round % 2 == 0 ? Summation::fast : Summation::reproducible;
    CAPTURE(sides, how);
    const Array<T, 2> x({rows, p}, random), y({rows, q}, random), out({p, q}, random);
    std::vector<T> expected(p * q);
    for (Index i = 0; i < rows * p * q; ++i) {
      expected[i % (p * q)] +=
          detail::conjugate_if(true, x.values[i / q]) * y.values[i / (p * q) * q + i % q];
    }
    viewkit::inner_products(x.view, y.view, out.view, how);
    CHECK(out.read() == expected);

    const Array<T, 1> column({p}, random);
    viewkit::inner_products(x.view, Kokkos::subview(y.view, Kokkos::ALL, 0), column.view, how);
    for (Index i = 0; i < p; ++i) expected[i] = expected[i * q];
    expected.resize(p);
    CHECK(column.read() == expected);
  }
}

TEMPLATE_TEST_CASE("columns keep the accuracy of fast, and the bits of reproducible", "",
                   Kokkos::LayoutLeft, Kokkos::LayoutRight) {
  const Kokkos::View<float**, TestType> x("x", 1000003, 3);
  viewkit::fill(x, viewkit::uniform(1, 2, 1));
  const Kokkos::View<float*> fast("fast", 3), exact("exact", 3), norms("norms", 3);
  viewkit::dot(x, x, along(0), fast);
  viewkit::dot(x, x, along(0), exact, Summation::reproducible);
  viewkit::norm(x, along(0), norms, Norm::two, Summation::reproducible);
  for (int j = 0; j < 3; ++j) {
    const auto column = Kokkos::subview(x, Kokkos::ALL, j);
    const float expected = viewkit::dot(column, column, Summation::reproducible);
    CHECK(download(exact)[j] == expected);
    CHECK(std::abs(download(fast)[j] - expected) <
          8 * std::numeric_limits<float>::epsilon() * expected);
    CHECK(download(norms)[j] == viewkit::norm(column, Norm::two, Summation::reproducible));
  }
}

TEST_CASE("integers add up in 64 bits, and NaN follows the policy") {
  const auto integers = upload<int>({INT32_MAX, 1, INT32_MAX, 2});
  const Kokkos::View<std::int64_t*> sums("sums", 2);
  viewkit::sum(Kokkos::View<int**, Kokkos::LayoutRight>(integers.data(), 2, 2), along(0), sums);
  CHECK(download(sums) == std::vector<std::int64_t>{2LL * INT32_MAX, 3});

  const double nan = std::nan("");
  const double infinity = std::numeric_limits<double>::infinity();
  const Placed<double> v({2, nan, -1, nan, nan, nan, infinity, infinity, infinity}, 3, 3, {3, 1});
  const Kokkos::View<double*> mins("mins", 3), maxs("maxs", 3);
  using Values = Array<double, 1>;
  viewkit::minmax(v.matrix, along(1), mins, maxs);
  CHECK(Values::same_bits(download(mins), {nan, nan, infinity}));
  CHECK(Values::same_bits(download(maxs), {nan, nan, infinity}));
  viewkit::minmax(v.matrix, along(1), mins, maxs, NanPolicy::skip);
  CHECK(Values::same_bits(download(mins), {-1, nan, infinity}));
  CHECK(Values::same_bits(download(maxs), {2, nan, infinity}));
}

TEST_CASE("wrong axes and shapes throw") {
  const Kokkos::View<float***> v("cube", 2, 3, 4);
  const Kokkos::View<float*> three("three", 3), four("four", 4);
  const Kokkos::View<float**> matrix("matrix", 4, 3);
  CHECK_THROWS_WITH(viewkit::sum(v, along(0, 0), three),
                    "viewkit::sum: along(0, 0) repeats axis 0");
  CHECK_THROWS_WITH(viewkit::norm(v, along(0, 3), three),
                    "viewkit::norm: along(0, 3): x \"cube\" (2 x 3 x 4) has no axis 3");
  CHECK_THROWS_WITH(viewkit::sum(v, along(-1, 0), three), ContainsSubstring("has no axis -1"));
  CHECK_THROWS_WITH(viewkit::dot(v, v, along(2, 0), four),
                    "viewkit::dot: out \"four\" (4) must be 3, which along(2, 0) leaves of x "
                    "\"cube\" (2 x 3 x 4)");
  CHECK_THROWS_WITH(viewkit::sum(v, along(0), three), ContainsSubstring("must be 3 x 4"));
  CHECK_THROWS_WITH(viewkit::sum(v, along(0, 2), Kokkos::subview(v, 1, Kokkos::ALL, 1)),
                    ContainsSubstring("must not overlap"));
  CHECK_THROWS_WITH(viewkit::sum(v, Kokkos::View<float>()),
                    "viewkit::sum: result must be allocated");
  CHECK_THROWS_WITH(viewkit::minmax(v, along(0, 2), three, three),
                    ContainsSubstring("must not overlap mins"));
  CHECK_THROWS_WITH(viewkit::minmax(Kokkos::View<float**>("none", 0, 3), along(0), three,
                                    Kokkos::View<float*>("maxs", 3)),
                    ContainsSubstring("must not be empty"));
  CHECK_THROWS_WITH(viewkit::dot(matrix, Kokkos::View<float**>("other", 3, 4)),
                    ContainsSubstring("must have the same extents"));
  CHECK_THROWS_WITH(viewkit::inner_products(matrix, three, three),
                    ContainsSubstring("the same number of rows"));
  CHECK_THROWS_WITH(viewkit::inner_products(matrix, four, four),
                    ContainsSubstring("must be 3, for the columns"));
}
