// The vector kernels of reproducible sums on a CPU, on terms that are hard to add.
#include <viewkit/dot.hpp>
#include <viewkit/norm.hpp>

#include "support/arrays.hpp"

using namespace reduction_test;
using viewkit::along, viewkit::Norm, viewkit::Summation;

namespace {

/// Each row has its own range of exponents. Unless they are `tame`, rows reach the ends of the
/// type's range, and now and then have an infinity or a NaN.
template <class T>
std::vector<T> hard_rows(std::mt19937_64& random, Index rows, Index columns, bool tame = false) {
  using Real = RealOf<T>;
  using Limits = std::numeric_limits<Real>;
  constexpr Index parts = viewkit::detail::reals_in<T>;
  constexpr int least = Limits::min_exponent - Limits::digits, most = Limits::max_exponent;
  std::vector<T> values(rows * columns);
  for (Index i = 0; i < rows; ++i) {
    const int spread = 1 + static_cast<int>(random() % (random() % 2 == 0 ? 8 : 170));
    const int lowests[] = {least, least / 2, -spread / 2, 25, most / 2 - spread, most - spread};
    const int digits = random() % 3 == 0 ? Limits::digits : 1 + static_cast<int>(random() % 12);
    auto reals = tame ? hard_terms<Real>(random, parts * columns, digits, -60, spread * 2 / 3 + 1)
                      : hard_terms<Real>(random, parts * columns, digits,
                                         lowests[random() % std::size(lowests)], spread);
    if (random() % 32 == 0) reals.assign(reals.size(), 0);
    const Real specials[] = {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
    while (!tame && random() % 16 == 0) reals[random() % reals.size()] = specials[random() % 3];
    std::memcpy(static_cast<void*>(&values[i * columns]), reals.data(), columns * sizeof(T));
  }
  return values;
}

}  // namespace

TEMPLATE_TEST_CASE("a reproducible sum along an axis has the bits of each row's own", "", float,
                   double, ComplexFloat, ComplexDouble) {
  using T = TestType;
  using Real = RealOf<T>;
  constexpr auto how = Summation::reproducible;
  std::mt19937_64 random(1);
  std::mt19937 layouts(1);
  for (int round = 0; round < 80; ++round) {
    const bool tame = round >= 40;
    const int shape = round % 40;
    const auto columns = static_cast<Index>(shape == 0 ? 17000 : 1 + random() % (2 << shape % 7));
    const auto rows = static_cast<Index>(shape == 0 ? 5 : 1 + random() % (shape == 1 ? 1200 : 70));
    CAPTURE(round, rows, columns);
    Array<T, 2> x({rows, columns}, layouts), y({rows, columns}, layouts);
    x.set(hard_rows<T>(random, rows, columns, tame));
    y.set(hard_rows<T>(random, rows, columns, tame));
    const Array<T, 1> out({rows}, layouts);
    const Array<Real, 1> norms({rows}, layouts);

    const auto check = [&](const auto& results, const auto& of_row) {
      auto expected = results.values;
      for (Index i = 0; i < rows; ++i) {
        expected[i] = of_row(Kokkos::subview(x.view, i, Kokkos::ALL),
                             Kokkos::subview(y.view, i, Kokkos::ALL));
      }
      CHECK(results.same_bits(results.read(), expected));
    };
    viewkit::sum(x.view, along(1), out.view, how);
    check(out, [&](const auto& u, const auto&) { return viewkit::sum(u, how); });
    viewkit::dot(x.view, y.view, along(1), out.view, how);
    check(out, [&](const auto& u, const auto& v) { return viewkit::dot(u, v, how); });
    for (const Norm kind : {Norm::one, Norm::two, Norm::max}) {
      viewkit::norm(x.view, along(1), norms.view, kind, how);
      check(norms, [&](const auto& u, const auto&) { return viewkit::norm(u, kind, how); });
    }
  }
}

TEMPLATE_TEST_CASE("a reproducible sum of a whole View has the bits of one term after another", "",
                   float, double, ComplexFloat, ComplexDouble) {
  using T = TestType;
  constexpr auto how = Summation::reproducible;
  std::mt19937_64 random(3);
  std::mt19937 layouts(3);
  for (int round = 0; round < 60; ++round) {
    const auto extents = random_extents(3, round % 4 == 0 ? 100000 : 3000, layouts);
    CAPTURE(round, extents);
    Array<T, 3> x(extents, layouts), y(extents, layouts);
    const auto size = static_cast<Index>(x.values.size());
    if (size == 0) continue;
    // A range for each slice makes windows rise on the way.
    const Index slices = round % 2 == 0 ? 1 : extents[0];
    x.set(hard_rows<T>(random, slices, size / slices, /*tame=*/round % 3 != 0));
    y.set(hard_rows<T>(random, slices, size / slices, /*tame=*/round % 3 != 0));

    viewkit::ReproducibleAccumulator<T> sum, dot;
    viewkit::ReproducibleAccumulator<RealOf<T>> magnitudes;
    for (Index i = 0; i < size; ++i) {
      sum += x.values[i];
      dot.add_product(x.values[i], y.values[i]);
      magnitudes += std::abs(viewkit::detail::real_part(x.values[i]));
    }
    CHECK(x.same_bits({viewkit::sum(x.view, how)}, {sum.value()}));
    CHECK(x.same_bits({viewkit::dot(x.view, y.view, how)}, {dot.value()}));
    if constexpr (!viewkit::detail::is_complex<T>)
      CHECK(x.same_bits({viewkit::norm(x.view, Norm::one, how)}, {magnitudes.value()}));
  }
}

TEST_CASE("a reproducible norm of floats is not rounded twice") {
  // As a double, the root of these squares lies halfway between 1 and the next float.
  const std::vector<float> row = {1, 0x1p-12F, 0x1p-12F, 0x1p-24F, 0x1p-26F};
  std::vector<float> values;
  for (int i = 0; i < 20; ++i) values.insert(values.end(), row.begin(), row.end());
  const Placed<float> rows(values, 20, 5, {5, 1});
  const Kokkos::View<float*> norms("norms", 20);
  viewkit::norm(rows.matrix, along(1), norms, Norm::two, Summation::reproducible);
  CHECK(download(norms) == std::vector<float>(20, 1 + 0x1p-23F));
}

TEMPLATE_TEST_CASE("the modulus of a number is the same alone and among many", "", ComplexFloat,
                   ComplexDouble) {
  using T = TestType;
  std::mt19937_64 random(2);
  const auto x = upload(hard_rows<T>(random, 500, 1));
  const Kokkos::View<double*> moduli("moduli", x.size());
  const Kokkos::View<double, Kokkos::HostSpace> alone("alone");
  viewkit::norm(Kokkos::View<T**>(x.data(), x.size(), 1), along(1), moduli, Norm::max);
  std::vector<double> expected;
  for (std::size_t i = 0; i < x.size(); ++i) {
    viewkit::norm(Kokkos::View<T*>(x.data() + i, 1), alone, Norm::max);
    expected.push_back(alone());
  }
  CHECK(Array<double, 1>::same_bits(download(moduli), expected));
}
