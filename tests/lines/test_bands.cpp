// band_lu and band_solve.
#include <viewkit/band.hpp>
#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/lu.hpp>

#include "checks.hpp"

namespace solve_test {

using Kokkos::ALL, Kokkos::View, viewkit::along, viewkit::Ends;

/// Only a dominant matrix is sure to keep a solution in range, if its two sides differ.
template <class T>
std::vector<Dense> kinds_of_band(int n, int below, int above, Random& random) {
  const Dense drawn = Dense::drawn<T>(n, below + 1 + above, random);
  const Dense dominant = drawn.with([&](int i, int d, Precise x) {
    long double others = 0.01;
    for (int e = 0; e < drawn.columns; ++e) others += e == below ? 0 : std::abs(drawn(i, e));
    return d == below ? x / std::abs(x) * others * 1.01L : x;
  });
  std::vector<Dense> all{
      dominant, dominant.times(huge<T>),
      dominant.with([](int i, int, Precise x) { return x * std::pow(30.0L, i % 5); })};
  if (below == above || n < 12) all.insert(all.end(), {drawn, drawn.times(1 / huge<T>)});
  if (below == above && below > 0 && n > 1) {
    all.push_back(drawn.with([&](int, int d, Precise x) { return d == below ? x * 1e-3L : x; }));
    all.push_back(
        Dense::of(n, drawn.columns, [&](int, int d) { return d == below ? 2.001L * below : -1; }));
  }
  return all;
}

template <class T, class B>
void check_bands(int n, int below, int above, bool is_periodic, Index count, Random& random) {
  CAPTURE(n, below, above, is_periodic, count);
  int kind = 0;
  for (const Dense& given : kinds_of_band<T>(n, below, above, random)) {
    CAPTURE(kind++);
    const Dense bands = given.template rounded<T>().with([&](int i, int d, Precise x) {
      return !is_periodic && (i + d < below || i + d - below >= n) ? nan : x;
    });
    const Dense b = Dense::drawn<B>(n, 1, random).template rounded<B>();
    const Round<T> matrix({bands}, 1, random);
    const Round<B> bs({b}, count, random);
    const auto lu = viewkit::band_lu(Kokkos::subview(matrix.view(), 0, ALL, ALL), below,
                                     is_periodic ? Ends::periodic : Ends::open);
    viewkit::band_solve(lu, Kokkos::subview(bs.view(), ALL, ALL, 0), along(1));
    CHECK(matrix.is_unchanged());
    check_residual<T>(bands, below, is_periodic, b, bs.read()[0]);
  }
}

template <class T, class B>
void check_band_shapes() {
  Random random(sizeof(T) + 100 * sizeof(B));
  for (const bool is_periodic : {false, true}) {
    for (int n = 1; n <= 12; ++n) check_bands<T, B>(n, n % 3, n % 4, is_periodic, 70, random);
    for (int half = 0; half <= 12; ++half)
      check_bands<T, B>(draw_side(13, 3000, random), half, half, is_periodic,
                        draw_side(1, 60, random), random);
    for (int round = 0; round < 6; ++round)
      check_bands<T, B>(draw_side(13, 1000, random), static_cast<int>(random() % 7),
                        static_cast<int>(random() % 7), is_periodic, 33, random);
    check_bands<T, B>(20001, 2, 1, is_periodic, 17, random);
  }
  check_bands<T, B>(500, 130, 150, false, 3, random);
}

TEMPLATE_TEST_CASE("band matrices of any shape and kind", "", float, double, ComplexFloat,
                   ComplexDouble) {
  check_band_shapes<TestType, TestType>();
}

TEST_CASE("a real band matrix with a complex right-hand side") {
  check_band_shapes<float, ComplexFloat>();
  check_band_shapes<double, ComplexDouble>();
}

TEMPLATE_TEST_CASE("a band solve along every axis agrees with a dense solve", "",
                   Kokkos::LayoutLeft, Kokkos::LayoutRight) {
  using namespace viewkit;
  const int axis = GENERATE(0, 1, 2), extents[] = {18, 4, 21}, n = extents[axis];
  const Ends ends = GENERATE(Ends::open, Ends::periodic);
  const View<double**, Kokkos::HostSpace> bands("bands", n, 6), a("a", n, n);
  fill(bands, uniform(-1.0, 1.0, 1));
  fill(Kokkos::subview(bands, ALL, 2), 3);
  for (int e = 0; e < n * 6; ++e) {
    const int i = e / 6, j = i + e % 6 - 2;
    if (ends == Ends::periodic || (j >= 0 && j < n)) a(i, (j + n) % n) += bands(i, e % 6);
  }
  const View<double***, TestType> padded("padded", 20, 6, 23);
  const auto inner = [](const auto& x) {
    return Kokkos::subview(x, std::pair(1, 19), std::pair(1, 5), std::pair(1, 22));
  };
  fill(padded, uniform(-1.0, 1.0, 2));
  const View<double***, Kokkos::HostSpace> expected("expected", 20, 6, 23);
  copy(expected, padded);
  const auto lines = inner(expected);
  for (int e = 0; e < 18 * 4 * 21; ++e) {
    const int at[] = {e % 18, e / 18 % 4, e / 72};
    if (at[axis] > 0) continue;
    batched_solve(a,
                  View<double*, Kokkos::LayoutStride, Kokkos::HostSpace>(
                      &lines(at[0], at[1], at[2]), Kokkos::LayoutStride(n, lines.stride(axis))),
                  View<int, Kokkos::HostSpace>("status"));
  }

  band_solve(band_lu(Exec(), bands, 2, ends), inner(padded), along(axis));
  CHECK(compare(padded, expected, Tolerance::relative(1e-12, 1e-13)).ok());
}

TEST_CASE("subnormal pivots, and a line that is not finite among others") {
  using namespace viewkit;
  const View<float**> bands("bands", 9, 3), b("b", 40, 9);
  fill(bands, 0x1p-140F);
  fill(Kokkos::subview(bands, ALL, 1), 0x1p-138F);
  fill(b, 0x3p-130F);
  fill(Kokkos::subview(b, 0, 4), NAN);
  band_solve(band_lu(bands, 1, Ends::periodic), b, along(1));
  CHECK(compare(Kokkos::subview(b, std::pair(1, 40), ALL), 512, Tolerance::relative(1e-2)).ok());
  CHECK(std::isnan(to_host(b)(0, 0)));
}

TEST_CASE("band matrices and fields that are refused") {
  using namespace viewkit;
  const View<float**> bands("bands", 5, 3), b("b", 4, 5);
  const auto says = [](const char* text) { return ContainsSubstring(text); };
  CHECK_THROWS_WITH(band_lu(bands, 1),
                    "viewkit::band_lu: the matrix is singular: column 0 has no pivot");
  fill(bands, 1);
  CHECK_THROWS_WITH(band_lu(bands, 1), says("singular: column 4"));
  CHECK_THROWS_WITH(band_lu(bands, 3), says("below is 3, but must count the columns of bands"));
  CHECK_THROWS_WITH(band_lu(bands, -1), says("below is -1"));
  fill(Kokkos::subview(bands, ALL, 1), 3e38F);
  fill(Kokkos::subview(bands, ALL, 0), 2e38F);
  fill(Kokkos::subview(bands, ALL, 2), -2e38F);
  CHECK_THROWS_WITH(band_lu(bands, 1), says("the factors overflow in column 1"));
  fill(bands, uniform(1.0, 2.0, 1));
  fill(Kokkos::subview(bands, 4, 2), INFINITY);
  CHECK_THROWS_WITH(band_lu(bands, 1, Ends::periodic), says("bands(4, 2) is not finite"));

  const BandLu<float> lu = band_lu(bands, 1);
  CHECK(lu.size() == 5);
  fill(b, 7);
  CHECK_THROWS_WITH(band_solve(lu, b, along(0)),
                    "viewkit::band_solve: the lines of B \"b\" (4 x 5) along axis 0 must have the "
                    "length of the matrix, 5");
  CHECK_THROWS_WITH(band_solve(lu, b, along(2)), says("must name one axis"));
  CHECK_THROWS_WITH(band_solve(BandLu<float>(), b, along(1)), says("the matrix, 0"));
  CHECK(compare(b, 7).ok());
  band_solve(lu, View<float**>("none", 0, 5), along(1));
  band_solve(band_lu(View<float**>("empty", 0, 3), 1), View<float**>("none", 4, 0), along(1));
}

}  // namespace solve_test
