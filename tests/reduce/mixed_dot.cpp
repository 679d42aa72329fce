// Dots of different floating-point types, and into a wider one.
#include <complex>

#include <catch2/catch_test_macros.hpp>

#include <viewkit/compare.hpp>
#include <viewkit/convert.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/inner_products.hpp>
#include <viewkit/mirror.hpp>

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
