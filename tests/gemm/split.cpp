// GemmPath::split must keep its error bounds, on input that it can represent and on any other.
#include <catch2/catch_test_macros.hpp>

#include "reference.hpp"

namespace viewkit::test {
namespace {

constexpr Index m = 260, n = 140, k = 1500;

struct Product {
  TestMatrix<float> a{m, k};
  TestMatrix<float> b{k, n};

  TestMatrix<float> on(GemmPath path) const {
    TestMatrix<float> c(m, n);
    gemm(1, a.view(), b.view(), 0, c.view(), path);
    c.download();
    return c;
  }

  /// The worst errors, relative to |A||B|, of the split path and of a plain loop in float.
  std::pair<long double, long double> errors() const {
    const TestMatrix<float> c = on(GemmPath::split);
    long double split = 0, plain = 0;
    for (Index e = 0; e < m * n; e += 11) {
      const Index i = e / n, j = e % n;
      const ReferenceEntry entry = reference_entry(a, b, k, i, j);
      float sum = 0;
      for (Index p = 0; p < k; ++p) sum = std::fma(a(i, p), b(p, j), sum);
      split = std::max(split, entry.error_of(widen(c(i, j))));
      plain = std::max(plain, entry.error_of(widen(sum)));
    }
    return {split, plain};
  }
};

TEST_CASE("split is within twice the error of a plain FP32 loop", "[split]") {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::normal_distribution<float> normal;
  Product product;
  const auto set_both = [&](const auto& draw) {
    product.a.set([&](Index, Index) { return draw(); });
    product.b.set([&](Index, Index) { return draw(); });
  };

  SECTION("uniform") {
    set_both([&] { return uniform(random); });
  }
  SECTION("all positive") {
    set_both([&] { return std::abs(uniform(random)); });
  }
  SECTION("normal") {
    set_both([&] { return normal(random); });
  }
  SECTION("every element at its own scale") {
    set_both([&] { return normal(random) * std::exp2(20 * uniform(random)); });
  }
  SECTION("rows of A down to subnormal, and large columns of B") {
    product.a.set(
        [&](Index i, Index) { return std::ldexp(uniform(random), -static_cast<int>(i % 140)); });
    product.b.set([&](Index, Index j) { return std::ldexp(uniform(random), 50 + j % 60); });
  }
  SECTION("A D times inv(D) B, where the elements that matter are tiny within their rows") {
    const auto exponent = [](Index p) { return static_cast<int>(p % 121) - 60; };
    product.a.set([&](Index, Index p) { return std::ldexp(uniform(random), exponent(p)); });
    product.b.set([&](Index p, Index) { return std::ldexp(uniform(random), -exponent(p)); });
  }
  SECTION("one huge element, which meets only zeros") {
    product.a.set([&](Index i, Index p) { return i == 132 && p == 7 ? 1e30f : uniform(random); });
    product.b.set([&](Index p, Index) { return p == 7 ? 0 : uniform(random); });
  }

  const auto [split, plain] = product.errors();
  CHECK(split <= 2 * plain);
}

TEST_CASE("split keeps its worst-case bounds where small terms follow large ones", "[split]") {
  constexpr Index rows = 257, columns = 129, terms = 9001;
  constexpr long double eps = std::numeric_limits<float>::epsilon();
  std::mt19937 random(2);
  std::uniform_real_distribution<float> uniform(0, 1);
  TestMatrix<float> a(rows, terms), b(terms, columns), c(rows, columns);
  long double bound = 0;

  SECTION("one huge entry in each row and column, which sends every tile to FP32") {
    a.set([&](Index i, Index p) { return uniform(random) + (p == i * 31 % terms ? 4e7f : 0); });
    b.set([&](Index p, Index j) { return uniform(random) + (p == j * 67 % terms ? 4e7f : 0); });
    bound = (std::min<Index>(terms, 4096) / 2 + terms / 4096 + 2) * eps;
  }
  SECTION("terms that the tensor cores truncate against their neighbour") {
    const auto value = [&](Index p) {
      return p % 32 == 0 ? 1 : 0x1p-13f * (1 + uniform(random) / 2);
    };
    a.set([&](Index, Index p) { return value(p); });
    b.set([&](Index p, Index) { return value(p); });
    bound = (24 + terms / 64) * eps;
  }

  gemm(1, a.view(), b.view(), 0, c.view(), GemmPath::split);
  c.download();
  long double split = 0, plain = 0;
  for (Index e = 0; e < rows * columns; e += 7) {
    const Index i = e / columns, j = e % columns;
    const ReferenceEntry entry = reference_entry(a, b, terms, i, j);
    float sum = 0;
    for (Index p = 0; p < terms; ++p) sum = std::fma(a(i, p), b(p, j), sum);
    split = std::max(split, entry.error_of(widen(c(i, j))));
    plain = std::max(plain, entry.error_of(widen(sum)));
  }
  CAPTURE(split / eps, plain / eps);
  CHECK(split <= bound);
  CHECK(split <= 2 * plain);
}

TEST_CASE("split treats infinities and NaN as IEEE arithmetic does", "[split]") {
  Product product;
  product.a.set([](Index i, Index p) {
    return p != 900 ? 1 : i == 3 ? INFINITY : i == 259 ? NAN : 1;
  });
  product.b.set([](Index p, Index j) { return p != 900 ? 1 : j == 5 ? -1 : j == 139 ? 0 : 1; });
  const TestMatrix<float> c = product.on(GemmPath::split);
  CHECK(c(3, 0) == INFINITY);
  CHECK(c(3, 5) == -INFINITY);
  CHECK(std::isnan(c(3, 139)));
  CHECK(std::isnan(c(259, 0)));
  CHECK(c(4, 0) == k);
  CHECK(c(130, 5) == k - 2);
  CHECK(c(258, 139) == k - 1);
}

TEST_CASE("ordinary input stays on the tensor cores", "[split]") {
  // 1 + 2^-12 + 2^-23 needs 24 bits; the planes keep 23, and FP32 all of them.
  Product product;
  product.a.set([](Index, Index p) { return p == 0 ? 1 + 0x1p-12f + 0x1p-23f : 0; });
  product.b.set([](Index, Index) { return 1; });
  CHECK(product.on(GemmPath::split)(200, 100) == 1 + 0x1p-12f);
  CHECK(product.on(GemmPath::automatic)(200, 100) == 1 + 0x1p-12f + 0x1p-23f);
}

}  // namespace
}  // namespace viewkit::test
