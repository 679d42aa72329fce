// scale, axpby, norm and gemv, on the host and inside kernels.
#include <complex>

#include <viewkit/axpby.hpp>
#include <viewkit/gemv.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/norm.hpp>

#include "support/arrays.hpp"

using namespace reduction_test;
using viewkit::Norm, viewkit::Summation;
using viewkit::detail::conjugate_if, viewkit::detail::is_complex;

namespace {

template <class T>
Kokkos::View<T> scalar(const T& value) {
  const Kokkos::View<T> view("scalar");
  Kokkos::deep_copy(view, value);
  return view;
}

/// Often 0 or 1.
template <class T>
T random_factor(std::mt19937& random) {
  return random() % 2 == 0 ? T(random() % 2) : small_integers<T>(1, random())[0];
}

template <class T>
std::vector<T> nans(std::size_t count) {
  return std::vector<T>(count, T(std::numeric_limits<RealOf<T>>::quiet_NaN()));
}

/// Row i of y becomes 2 (3 x + A x - y), by one thread if i is even and else by a team.
template <class T>
struct InKernel {
  Strided<T**> a, x, y;
  Kokkos::View<RealOf<T>*> norms;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    const int i = team.league_rank();
    const auto xs = Kokkos::subview(x, i, Kokkos::ALL);
    const auto ys = Kokkos::subview(y, i, Kokkos::ALL);
    if (i % 2 == 0) {
      Kokkos::single(Kokkos::PerTeam(team), [&] {
        viewkit::serial::gemv(1, viewkit::transposed(a), xs, -1, ys);
        viewkit::serial::axpby(3, xs, 1, ys);
        viewkit::serial::scale(2, ys);
        norms(i) = viewkit::serial::norm(ys, Norm::two, Summation::reproducible);
      });
    } else {
      viewkit::team::gemv(team, 1, viewkit::transposed(a), xs, -1, ys);
      viewkit::team::axpby(team, 3, xs, 1, ys);
      viewkit::team::scale(team, 2, ys);
      const auto norm = viewkit::team::norm(team, ys, Norm::two, Summation::reproducible);
      if (team.team_rank() == team.team_size() - 1) norms(i) = norm;
    }
  }
};

struct AddToAll {
  Kokkos::View<float**> identity;
  Kokkos::View<float*> ones;
  Kokkos::View<float*, Kokkos::MemoryTraits<Kokkos::Atomic>> y;

  KOKKOS_FUNCTION void operator()(int) const { viewkit::serial::gemv(1, identity, ones, 1, y); }
};

}  // namespace

TEMPLATE_TEST_CASE("axpby and scale on any layout", "", float, double, ComplexFloat,
                   ComplexDouble) {
  using T = TestType;
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const auto extents = random_extents(3, round % 4 == 0 ? 300000 : 3000, random);
    const T alpha = random_factor<T>(random), beta = random_factor<T>(random);
    CAPTURE(extents, alpha, beta);
    std::mt19937 same_layout = random;
    Array<T, 3> x(extents, random), y(extents, round % 2 == 0 ? same_layout : random);
    y.set(small_integers<T>(static_cast<Index>(y.values.size()), random()));
    std::vector<T> expected = y.values;
    for (std::size_t i = 0; i < expected.size(); ++i)
      expected[i] = alpha * x.values[i] + beta * y.values[i];
    if (alpha == T(0)) x.set(nans<T>(expected.size()));
    if (beta == T(0)) y.set(nans<T>(expected.size()));

    if (round % 3 == 0) {
      viewkit::axpby(scalar(alpha), x.view, scalar(beta), y.view);
    } else {
      viewkit::axpby(Exec(), alpha, x.view, beta, y.view);
    }
    CHECK(y.read() == expected);
    viewkit::scale(scalar(RealOf<T>(-2)), y.view);
    viewkit::axpby(alpha, y.view, 3, y.view);
    for (T& value : expected) value *= (alpha + T(3)) * T(-2);
    CHECK(y.read() == expected);
  }
}

TEMPLATE_TEST_CASE("gemv on any layout", "", float, double, ComplexFloat, ComplexDouble) {
  using T = TestType;
  std::mt19937 random(2);
  for (int round = 0; round < 90; ++round) {
    const auto sides = random_extents(2, round % 2 == 0 ? 500000 : 3000, random);
    const Index m = sides[0], k = sides[1];
    const int form = round % 3;  // Plain, transposed or adjoint.
    const T alpha = random_factor<T>(random), beta = random_factor<T>(random);
    CAPTURE(sides, form, alpha, beta);
    Array<T, 2> a(form == 0 ? sides : std::vector{k, m}, random);
    Array<T, 1> x({k}, random), y({m}, random);
    std::vector<T> expected(m);
    for (Index i = 0; i < m; ++i) {
      for (Index j = 0; j < k; ++j) {
        expected[i] +=
            conjugate_if(form == 2, a.values[form == 0 ? i * k + j : j * m + i]) * x.values[j];
      }
      expected[i] = alpha * expected[i] + beta * y.values[i];
    }
    if (alpha == T(0)) x.set(nans<T>(k));
    if (beta == T(0)) y.set(nans<T>(m));

    if (form == 0) viewkit::gemv(alpha, a.view, x.view, beta, y.view);
    if (form == 1)
      viewkit::gemv(scalar(alpha), viewkit::transposed(a.view), x.view, scalar(beta), y.view);
    if (form == 2) viewkit::gemv(Exec(), alpha, viewkit::adjoint(a.view), x.view, beta, y.view);
    CHECK(y.read() == expected);
  }
}

TEMPLATE_TEST_CASE("a norm overflows or underflows only if its result does", "", float, double) {
  using T = TestType;
  using Limits = std::numeric_limits<T>;
  const auto how = GENERATE(Summation::fast, Summation::reproducible);
  const Kokkos::View<T> result("result");
  const auto check = [&](const auto& values, Norm kind, T expected) {
    viewkit::norm(upload(values), result, kind, how);
    for (const T found : {viewkit::norm(upload(values), kind, how), viewkit::to_host(result)()}) {
      CAPTURE(found, expected, kind);
      CHECK((found == expected || std::abs(found - expected) <= 2 * Limits::epsilon() * expected ||
             (std::isnan(found) && std::isnan(expected))));
    }
  };
  for (const T size :
       {T(1e20), T(1e-25), Limits::max() / 1024, Limits::min(), Limits::denorm_min()}) {
    check(std::vector<T>(100, size), Norm::two, 10 * size);
    const std::vector<Kokkos::complex<T>> complex(100, {3 * size, -4 * size});
    check(complex, Norm::one, 500 * size);
    check(complex, Norm::two, 50 * size);
    check(complex, Norm::max, 5 * size);
  }
  // Two numbers that matter, far apart among zeros, on either side of every power of two.
  std::vector<T> values(5000);
  for (int exponent = Limits::min_exponent; exponent < Limits::max_exponent - 3; ++exponent) {
    if (std::abs(std::abs(exponent) - 396) > 8 && exponent % 16 != 0) continue;
    values.front() = std::ldexp(T(3), exponent);
    values.back() = std::ldexp(T(-4), exponent);
    check(values, Norm::two, std::ldexp(T(5), exponent));
  }
  for (const Norm kind : {Norm::one, Norm::two, Norm::max}) {
    check(std::vector<T>{}, kind, 0);
    check(std::vector<T>{1, -Limits::infinity(), Limits::min()}, kind, Limits::infinity());
    check(std::vector<T>{Limits::infinity(), Limits::quiet_NaN(), 1}, kind, Limits::quiet_NaN());
  }
  CHECK(viewkit::norm(upload(std::vector<T>(4, Limits::max())), Norm::two, how) ==
        Limits::infinity());
}

TEMPLATE_TEST_CASE("each norm along an axis has a scale of its own", "", float, double,
                   ComplexFloat, ComplexDouble) {
  using Real = RealOf<TestType>;
  using Limits = std::numeric_limits<Real>;
  const auto how = GENERATE(Summation::fast, Summation::reproducible);
  const int side = GENERATE(2, 5, 30), count = 531;
  const Real sizes[] = {1,        0,       Limits::max() / 1024, Limits::denorm_min(),
                        0x1p-40F, 0x1p58F, Limits::min()};
  const Kokkos::View<Real*> norms("norms", count);
  const auto check = [&](auto layout) {
    const Kokkos::View<TestType**, decltype(layout), Kokkos::HostSpace> x("x", count, side * side);
    for (int e = 0; e < count * side * side; ++e) {
      const Real size = sizes[e % count % 7];
      x(e % count, e / count) = 5 * size;
      if constexpr (is_complex<TestType>) x(e % count, e / count) = TestType(3 * size, -4 * size);
    }
    viewkit::norm(viewkit::to_device(x), viewkit::along(1), norms, Norm::two, how);
    const auto found = viewkit::to_host(norms);
    int wrong = 0;
    for (int i = 0; i < count; ++i) {
      const Real expected = 5 * sizes[i % 7] * static_cast<Real>(side);
      wrong += !(std::abs(found(i) - expected) <= 2 * Limits::epsilon() * expected);
    }
    CHECK(wrong == 0);
  };
  check(Kokkos::LayoutRight());
  check(Kokkos::LayoutLeft());
}

TEMPLATE_TEST_CASE("inside a kernel", "", float, ComplexDouble) {
  using T = TestType;
  std::mt19937 random(3);
  constexpr Index count = 4;
  for (const Index n : {0, 3, 7, 21, 38, 77, 128, 129, 301}) {
    const Array<T, 2> a({n, n}, random), x({count, n}, random), y({count, n}, random);
    const Kokkos::View<RealOf<T>*> norms("norms", count);
    Kokkos::parallel_for(teams(count), InKernel<T>{a.view, x.view, y.view, norms});
    std::vector<T> expected(count * n);
    for (Index i = 0; i < count * n; ++i) {
      for (Index j = 0; j < n; ++j)
        expected[i] += a.values[j * n + i % n] * x.values[i / n * n + j];
      expected[i] = T(2) * (T(3) * x.values[i] + expected[i] - y.values[i]);
    }
    CHECK(y.read() == expected);
    for (Index i = 0; i < count; ++i) {
      CHECK(download(norms)[i] == viewkit::norm(Kokkos::subview(y.view, i, Kokkos::ALL), Norm::two,
                                                Summation::reproducible));
    }
  }
}

TEST_CASE("gemv loses no update to an atomic y") {
  const auto entries = upload<float>({1, 0, 0, 1});
  const Kokkos::View<float*> y("y", 2);
  const AddToAll add{Kokkos::View<float**>(entries.data(), 2, 2), upload<float>({1, 1}), y};
  Kokkos::parallel_for(1000000, add);
  CHECK(download(y) == std::vector<float>{1e6, 1e6});
}

TEST_CASE("std::complex") {
  using Complex = std::complex<double>;
  const auto numbers = upload<double>({0, 0, 1, 2, 0, 1, 1});  // Aligned to 8 bytes only.
  auto* const data = reinterpret_cast<Complex*>(numbers.data() + 1);
  const Kokkos::View<Complex*> x(data + 1, 1), y(data + 2, 1);
  viewkit::axpby(Complex(0, 1), x, 1, y);
  viewkit::gemv(1, viewkit::adjoint(Kokkos::View<Complex**>(data, 1, 1)), x, Complex(2), y);
  CHECK(download(numbers) == std::vector<double>{0, 0, 1, 2, 0, 2, 4});
}

TEST_CASE("wrong shapes and overlaps throw") {
  const Kokkos::View<float**> a("a", 3, 4);
  const Kokkos::View<float*> three("three", 3), four("four", 4);
  const auto head = Kokkos::subview(four, Kokkos::pair(0, 3)),
             tail = Kokkos::subview(four, Kokkos::pair(1, 4));
  CHECK_THROWS_WITH(viewkit::axpby(1, three, 1, four),
                    ContainsSubstring("must have the same length"));
  CHECK_THROWS_WITH(viewkit::axpby(1, head, 1, tail), ContainsSubstring("must not overlap x"));
  CHECK_THROWS_WITH(viewkit::scale(Kokkos::subview(four, 2), four),
                    ContainsSubstring("must not overlap alpha"));
  CHECK_THROWS_WITH(viewkit::scale(Kokkos::View<float>(), four),
                    "viewkit::scale: alpha must be allocated");
  CHECK_THROWS_WITH(viewkit::norm(four, Kokkos::subview(four, 2)),
                    ContainsSubstring("must not overlap x"));
  CHECK_THROWS_WITH(
      viewkit::gemv(1, a, three, 0, three),
      "viewkit::gemv: x \"three\" (3) must have one element for each column of A \"a\" (3 x 4)");
  CHECK_THROWS_WITH(viewkit::gemv(1, viewkit::transposed(a), three, 0, three),
                    ContainsSubstring("for each row of the transpose of A"));
  CHECK_THROWS_WITH(viewkit::gemv(1, a, four, 0, head), ContainsSubstring("must not overlap x"));
}
