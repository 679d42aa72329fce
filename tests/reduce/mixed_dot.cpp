// Dots of different floating-point types, and sums into a wider one.
#include <array>
#include <complex>

#include <catch2/catch_test_macros.hpp>

#include <viewkit/compare.hpp>
#include <viewkit/convert.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/inner_products.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/norm.hpp>

namespace viewkit::test {
namespace {

using ComplexFloat = Kokkos::complex<float>;
using ComplexDouble = Kokkos::complex<double>;

/// Xs and Ys must give what their copies as Wide do: to its precision, or exactly if reproducible.
template <class X, class Y, class Wide>
void check_mixed_dot() {
  const double eps = std::numeric_limits<detail::RealOf<Wide>>::epsilon();
  for (const auto& [m, n] :
       {std::pair(0, 3), std::pair(5, 3), std::pair(150, 700), std::pair(40000, 2)}) {
    const Kokkos::View<X**, Kokkos::LayoutRight> x("x", m, n);
    const Kokkos::View<Y**, Kokkos::LayoutRight> y("y", m, n);
    const Kokkos::View<Wide**, Kokkos::LayoutRight> wide_x("wide x", m, n), wide_y("wide y", m, n);
    fill(x, uniform(0.0, 1.0, 1));
    fill(y, uniform(0.0, 1.0, 2));
    convert(wide_x, x);
    convert(wide_y, y);
    for (const Summation how : {Summation::fast, Summation::reproducible}) {
      const Tolerance tolerance = Tolerance::relative(how == Summation::fast ? 16 * eps : 0);
      const Kokkos::View<Wide> total("total");
      dot(x, y, total, how);
      CHECK(compare(total, dot(wide_x, wide_y, how), tolerance).ok());
      for (const int axis : {0, 1}) {
        const Kokkos::View<Wide*> out("out", axis == 0 ? n : m), expected("expected", out.size());
        dot(x, y, along(axis), out, how);
        dot(wide_x, wide_y, along(axis), expected, how);
        CHECK(compare(out, expected, tolerance).ok());
      }
    }
  }
}

TEST_CASE("a dot multiplies in the widest type of its operands and result") {
  check_mixed_dot<float, float, double>();
  check_mixed_dot<detail::Float16, float, float>();
  check_mixed_dot<ComplexFloat, double, ComplexDouble>();
}

TEST_CASE("every sum is added in the type of its output if that is wider") {
  constexpr double value = 3e38F;
  const Tolerance tolerance = Tolerance::relative(8 * std::numeric_limits<double>::epsilon());
  for (const int n : {100, 100'001}) {
    const Kokkos::View<float**> x("x", 3, n);
    const Kokkos::View<float*> flat(x.data(), x.size());
    const Kokkos::View<ComplexFloat*> z("z", n);
    const Kokkos::View<int*> offsets("offsets", 4);
    fill(x, constant(value));
    fill(z, constant(ComplexFloat(value, -value)));
    Kokkos::deep_copy(offsets, Kokkos::View<const int*, Kokkos::HostSpace>(
                                   std::array{0, n, 2 * n, 3 * n}.data(), 4));
    const Kokkos::View<double> total("total");
    const Kokkos::View<double, Kokkos::HostSpace> host_total("host total");
    const Kokkos::View<ComplexDouble> complex_total("complex total");
    const Kokkos::View<double*> rows("rows", 3), columns("columns", n);
    const auto holds = [&](const auto& out, const auto& expected) {
      const bool is_met = compare(out, expected, tolerance).ok();
      fill(out, constant(0));
      return is_met;
    };
    CHECK((sum(x, total), holds(total, 3 * n * value)));
    CHECK((sum(x, host_total), holds(host_total, 3 * n * value)));
    CHECK((sum(z, complex_total), holds(complex_total, ComplexDouble(n * value, -n * value))));
    CHECK((sum(x, along(0), columns), holds(columns, 3 * value)));
    CHECK((sum(x, along(1), rows), holds(rows, n * value)));
    CHECK((norm(x, total, Norm::one), holds(total, 3 * n * value)));
    CHECK((norm(x, host_total, Norm::one), holds(host_total, 3 * n * value)));
    CHECK((norm(x, along(1), rows, Norm::one), holds(rows, n * value)));
    CHECK((batched_dot(x, x, rows), holds(rows, n * value * value)));
    CHECK((segmented_dot(flat, flat, offsets, rows), holds(rows, n * value * value)));
  }
}

struct DotInKernel {
  Kokkos::View<float*> x;
  Kokkos::View<ComplexDouble*> y;
  Kokkos::View<ComplexDouble> result;

  KOKKOS_FUNCTION void operator()(int) const { result() = serial::dot(x, y); }
};

TEST_CASE("a dot of mixed types returns the wider one, wherever it is called") {
  const Kokkos::View<float**> xs("xs", 3, 1);
  const Kokkos::View<float*> x(xs.data(), 3);
  const Kokkos::View<ComplexDouble*> y("y", 3), out("out", 1);
  fill(x, constant(2));
  fill(y, constant(ComplexDouble(1 + 0x1p-40, INFINITY)));
  const ComplexDouble expected(6 + 0x6p-40, INFINITY);
  static_assert(std::is_same_v<decltype(dot(x, y)), ComplexDouble>);
  CHECK(dot(x, y) == expected);

  inner_products(xs, y, out);
  CHECK(to_host(out)(0) == expected);
  const Kokkos::View<ComplexDouble> result("result");
  Kokkos::parallel_for(1, DotInKernel{x, y, result});
  CHECK(to_host(result)() == expected);
}

}  // namespace
}  // namespace viewkit::test
