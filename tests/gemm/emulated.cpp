// Every emulated kernel is as accurate as a plain loop, on input that it can represent and on any
// other.
#include <functional>

#include <catch2/catch_template_test_macros.hpp>

#include "cuda_launches.hpp"
#include "reference.hpp"

namespace viewkit::test {
namespace {

using ComplexFloat = Kokkos::complex<float>;
using ComplexDouble = Kokkos::complex<double>;

constexpr Index m = 261, n = 301, k = 1501;

template <class T>
struct Product {
  using Real = detail::RealOf<T>;
  static constexpr long double eps = std::numeric_limits<Real>::epsilon();
  /// Exponents up to this are far apart for the type, and their sums still fit it.
  static constexpr int wide = std::numeric_limits<Real>::max_exponent / 2 - 4;

  std::mt19937 random{1};
  TestMatrix<T> a{m, k}, b{k, n, Storage::strided};

  /// Each part of an element is value(i, j).
  template <class Value>
  static void set(TestMatrix<T>& x, const Value& value) {
    x.set([&](Index i, Index j) {
      T element(static_cast<Real>(value(i, j)));
      if constexpr (detail::is_complex<T>) element.imag(static_cast<Real>(value(i, j)));
      return element;
    });
  }

  /// Random elements of about 2^exponent(line, term), where a line is a row of A or a column of B.
  template <class OfA, class OfB>
  void set_exponents(const OfA& of_a, const OfB& of_b) {
    set(a, [&](Index i, Index p) { return std::ldexp(uniform(), static_cast<int>(of_a(i, p))); });
    set(b, [&](Index p, Index j) { return std::ldexp(uniform(), static_cast<int>(of_b(j, p))); });
  }

  double uniform() { return std::uniform_real_distribution<double>(-1, 1)(random); }

  /// Visits A B + beta C of every launch of every emulated kernel. C starts as `start`.
  void for_each_result(const std::function<void(const TestMatrix<T>&, const cuda::Kernel&)>& visit,
                       T beta = 0, T start = poison<T>()) {
    using Element = detail::Aligned<T>;
    const cuda::LoadedKernels all = loaded_kernels<Element, Element>();
    int results = 0;
    for (const auto& row : all.rows) {
      if (!row.kernel->is_emulated() || row.occupancy.threads == 0) continue;
      for (std::size_t number = 0, count = 1; number < count; ++number, ++results) {
        CAPTURE(row.kernel->name, number);
        TestMatrix<T> c(m, n, Storage::padded_rows);
        c.set([&](Index, Index) { return start; });
        const auto problem = detail::gemm_problem(T(1), detail::operand_of(a.view()),
                                                  detail::operand_of(b.view()), beta, c.view());
        run_picked(detail::batch_of_one(problem.template as<Element>()), Arithmetic::emulated,
                   {all.gpu, {row}}, [&](const auto& launches) {
                     count = launches.size();
                     return launches[number];
                   });
        CHECK(c.download());
        visit(c, *row.kernel);
      }
    }
    CHECK(results > 0);
  }
};

TEMPLATE_TEST_CASE("emulation is within twice the error of a plain loop", "[split]", float, double,
                   ComplexFloat, ComplexDouble) {
  using T = TestType;
  using P = Product<T>;
  P p;
  const auto level = [](Index, Index) { return 0; };
  const auto set_both = [&](const auto& draw) {
    for (auto* x : {&p.a, &p.b}) P::set(*x, [&](Index, Index) { return draw(); });
  };

  long double least_bound = 0;

  SECTION("uniform") { p.set_exponents(level, level); }
  SECTION("all positive") {
    set_both([&] { return std::abs(p.uniform()); });
  }
  for (const int spread : {4, 8, 20}) {
    DYNAMIC_SECTION("every element at its own scale, up to 2^" << spread) {
      set_both([&] { return p.uniform() * std::exp2(spread * p.uniform()); });
    }
  }
  for (const int step : {2, 4, 6, 12, 30}) {
    DYNAMIC_SECTION("a checkerboard of exponents, " << step << " apart") {
      const auto board = [&](Index line, Index term) { return (line + term) % 2 * step; };
      p.set_exponents(board, board);
    }
  }
  for (const int length : {1, 8, 40}) {
    DYNAMIC_SECTION("halving every " << length << " steps from the diagonal") {
      const auto decay = [&](Index line, Index term) {
        return std::max<Index>(-std::abs(2 * line - term) / length, -P::wide / 2);
      };
      p.set_exponents(decay, decay);
    }
  }
  SECTION("terms that cancel in pairs, but for the last") {
    p.set_exponents(level, level);
    p.a.set([&](Index i, Index h) { return p.a(i, h - h % 2); });
    p.b.set([&](Index h, Index j) { return h % 2 == 0 ? p.b(h, j) : -p.b(h - 1, j); });
    // A plain loop's sum returns to 0 after each pair, so its error is a thousandth of eps.
    if (std::is_same_v<typename P::Real, float>) least_bound = P::eps / 100;
  }
  SECTION("rows of A down to subnormal, and large columns of B") {
    p.set_exponents([](Index i, Index) { return -(i % 70) * (2 * P::wide + 20) / 69; },
                    [](Index j, Index) { return P::wide + j % 50; });
  }
  SECTION("A D times inv(D) B, where the elements that matter are tiny within their rows") {
    p.set_exponents([](Index, Index h) { return (h % 121 - 60) * P::wide / 60; },
                    [](Index, Index h) { return (60 - h % 121) * P::wide / 60; });
  }
  SECTION("one huge element, which meets only zeros") {
    P::set(p.a, [&](Index i, Index h) { return i == 130 && h == 7 ? 1e30 : p.uniform(); });
    P::set(p.b, [&](Index h, Index) { return h == 7 ? 0 : p.uniform(); });
  }

  constexpr Index stride = 59;
  std::vector<ReferenceEntry> entries;
  long double plain = 0;
  for (Index e = 0; e < m * n; e += stride) {
    entries.push_back(reference_entry(p.a, p.b, k, e / n, e % n));
    T sum = 0;
    for (Index h = 0; h < k; ++h) sum += p.a(e / n, h) * p.b(h, e % n);
    plain = std::max(plain, entries.back().error_of(widen(sum)));
  }
  p.for_each_result([&](const TestMatrix<T>& c, const cuda::Kernel&) {
    long double worst = 0;
    for (Index e = 0; e < m * n; e += stride)
      worst = std::max(worst, entries[e / stride].error_of(widen(c(e / n, e % n))));
    CAPTURE(worst / P::eps, plain / P::eps);
    CHECK(worst <= std::max(2 * plain, least_bound));
  });
}

TEMPLATE_TEST_CASE("ordinary and badly scaled input stays on the tensor cores", "[split]", float,
                   double, ComplexFloat, ComplexDouble) {
  using T = TestType;
  using Real = typename Product<T>::Real;
  for (const int spread : {0, Product<T>::wide}) {
    CAPTURE(spread);
    Product<T> p;
    const auto scaled = [&](Real x, Index h, int sign) {
      return T(std::ldexp(x, static_cast<int>(sign * spread * (h % 11 - 5) / 5)));
    };
    // The terms are x, 1, -1, 1, -1, ... A plain loop rounds the last bit of x off as it adds 1,
    // and residues keep it. FP16 planes cannot hold x to begin with.
    const Real rounded = 1 + Real(0x1p-12), x = rounded + std::numeric_limits<Real>::epsilon();
    p.a.set([&](Index, Index h) { return scaled(h == 0 ? x : 1, h, 1); });
    p.b.set([&](Index h, Index) { return scaled(h == 0 || h % 2 == 1 ? 1 : -1, h, -1); });
    p.for_each_result([&](const TestMatrix<T>& c, const cuda::Kernel& kernel) {
      if (kernel.is_int8()) CHECK(c(200, 100) == T(x));
    });

    // With x last, a plain loop keeps that bit.
    p.a.set([&](Index, Index h) { return scaled(h == k - 1 ? x : 1, h, 1); });
    p.b.set([&](Index h, Index) { return scaled(h % 2 == 0 ? 1 : -1, h, -1); });
    p.for_each_result([&](const TestMatrix<T>& c, const cuda::Kernel& kernel) {
      CHECK(c(200, 100) == T(kernel.is_int8() ? x : rounded));
    });
  }
}

TEMPLATE_TEST_CASE("residues give the exact product of integers, rounded once", "[split]", double,
                   ComplexFloat, ComplexDouble) {
  using T = TestType;
  using P = Product<T>;
  P p;
  // The sums need more bits than the type has, and no more than long double.
  const double most = std::is_same_v<typename P::Real, float> ? 0x1p14 : 0x1p26;
  for (auto* x : {&p.a, &p.b}) P::set(*x, [&](Index, Index) { return rint(most * p.uniform()); });
  std::vector<Wide> exact;
  for (Index e = 0; e < m * n; e += 23)
    exact.push_back(reference_entry(p.a, p.b, k, e / n, e % n).value);
  p.for_each_result([&](const TestMatrix<T>& c, const cuda::Kernel& kernel) {
    int wrong = 0;
    for (Index e = 0; e < m * n; e += 23)
      wrong += widen(c(e / n, e % n)) != Wide(std::complex<typename P::Real>(exact[e / 23]));
    if (kernel.is_int8()) CHECK(wrong == 0);
  });
}

TEMPLATE_TEST_CASE("emulation treats infinities and NaN as IEEE arithmetic does", "[split]", float,
                   double, ComplexFloat, ComplexDouble) {
  using T = TestType;
  Product<T> p;
  p.a.set([](Index i, Index h) { return h != 400 ? 1 : i == 3 ? INFINITY : i == 259 ? NAN : 1; });
  p.b.set([](Index h, Index j) { return h != 400 ? 1 : j == 5 ? -1 : j == 300 ? 0 : 1; });
  p.b.set([&](Index h, Index j) { return h == 9 && j == 200 ? T(-INFINITY) : p.b(h, j); });
  // Each entry gets beta C once, whether or not its patch is recomputed.
  p.for_each_result(
      [](const TestMatrix<T>& c, const cuda::Kernel&) {
        const auto real = [&](Index i, Index j) { return widen(c(i, j)).real(); };
        CHECK(real(3, 0) == INFINITY);
        CHECK(real(3, 5) == -INFINITY);
        CHECK(real(140, 200) == -INFINITY);
        CHECK(std::isnan(real(3, 300)));
        CHECK(std::isnan(real(259, 0)));
        int wrong = 0;
        for (Index e = 0; e < m * n; ++e) {
          const Index i = e / n, j = e % n;
          if (i != 3 && i != 259 && j != 200)
            wrong += c(i, j) != T(k + 6 - (j == 5 ? 2 : j == 300 ? 1 : 0));
        }
        CHECK(wrong == 0);
      },
      T(2), T(3));
}

TEMPLATE_TEST_CASE("an emulated result can be subnormal, zero or too large", "[split]", float,
                   double, ComplexFloat, ComplexDouble) {
  using T = TestType;
  using Limits = std::numeric_limits<typename Product<T>::Real>;
  Product<T> p;
  p.a.set([](Index i, Index) {
    return i == 0 ? Limits::denorm_min() : i == 1 ? Limits::max() : 0;
  });
  p.b.set([](Index, Index j) { return j == 0 ? 3 : j == 1 ? Limits::min() : 0; });
  p.for_each_result([](const TestMatrix<T>& c, const cuda::Kernel&) {
    CHECK(c(0, 0) == T(3 * k * Limits::denorm_min()));
    CHECK(c(0, 1) == T(0));
    CHECK(c(1, 0) == T(Limits::infinity()));
    CHECK(c(1, 2) == T(0));
    CHECK(c(260, 0) == T(0));
  });
}

}  // namespace
}  // namespace viewkit::test
