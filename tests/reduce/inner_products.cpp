// inner_products of many columns with many, which take a GPU's tensor cores or a CPU's
// microkernels.
#include <catch2/generators/catch_generators.hpp>

#include <viewkit/fill.hpp>
#include <viewkit/inner_products.hpp>
#include <viewkit/mirror.hpp>

#include "support/arrays.hpp"

using namespace reduction_test;
using viewkit::Summation;
using viewkit::detail::conjugate_if, viewkit::detail::runs_on_host;

TEMPLATE_TEST_CASE("inner products of drawn numbers of columns", "", float, double, ComplexFloat,
                   ComplexDouble) {
  using T = TestType;
  std::mt19937 random(1);
  for (int round = 0; round < (runs_on_host<Exec> ? 12 : 60); ++round) {
    const Index p = 2 + random() % (4 << random() % 7), q = 2 + random() % (4 << random() % 7);
    const Index rows = 64 + random() % ((runs_on_host<Exec> ? 200000 : 4000000) / (p * q));
    CAPTURE(round, rows, p, q);
    const Array<T, 2> x({rows, p}, random), y({rows, q}, random), out({p, q}, random);
    std::vector<T> expected(p * q);
    for (Index e = 0; e < p * q; ++e) {
      for (Index r = 0; r < rows; ++r)
        expected[e] += conjugate_if(true, x.values[r * p + e / q]) * y.values[r * q + e % q];
    }
    viewkit::inner_products(x.view, y.view, out.view);
    CHECK(out.read() == expected);
  }
}

TEMPLATE_TEST_CASE("inner products keep the accuracy of fast, and infinities", "",
                   (Kokkos::View<float**, Kokkos::LayoutLeft>),
                   (Kokkos::View<float**, Kokkos::LayoutRight>),
                   (Kokkos::View<double**, Kokkos::LayoutLeft>),
                   (Kokkos::View<double**, Kokkos::LayoutRight>)) {
  using T = typename TestType::value_type;
  constexpr int columns = 9;
  const Index rows = runs_on_host<Exec> ? 300007 : 30000001;
  const TestType x("x", rows, columns);
  const Kokkos::View<T**> fast("fast", columns, columns), exact("exact", columns, columns);
  // The rounding errors of equal terms do not cancel.
  for (int j = 0; j < columns; ++j)
    viewkit::fill(Kokkos::subview(x, Kokkos::ALL, j), viewkit::constant(1 + 1.0 / (3 + 2 * j)));
  const bool has_infinity = GENERATE(false, true);
  if (has_infinity)
    Kokkos::deep_copy(Kokkos::subview(x, 77, 0), std::numeric_limits<T>::infinity());
  viewkit::inner_products(x, x, fast);
  viewkit::inner_products(x, x, exact, Summation::reproducible);
  const auto found = viewkit::to_host(fast), expected = viewkit::to_host(exact);
  for (int i = 0; i < columns; ++i) {
    CHECK((found(i, 0) == std::numeric_limits<T>::infinity()) == has_infinity);
    for (int j = 1; i > 0 && j < columns; ++j) {
      CHECK(std::abs(found(i, j) - expected(i, j)) <
            8 * std::numeric_limits<T>::epsilon() * expected(i, j));
    }
  }
}

TEMPLATE_TEST_CASE("the inner product of a complex column with itself is real", "",
                   Kokkos::LayoutLeft, Kokkos::LayoutRight) {
  constexpr int columns = 37;
  const Kokkos::View<ComplexDouble**, TestType> x("x", 3001, columns), out("out", columns, columns);
  viewkit::fill(x, viewkit::uniform(-1, 1, 1));
  viewkit::inner_products(x, x, out);
  const auto found = viewkit::to_host(out);
  for (int i = 0; i < columns; ++i) CHECK(found(i, i).imag() == 0);
}
