// The batched solves on literal values, at the ends of the range, and with wrong arguments.
#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mirror.hpp>

#include "batched.hpp"

namespace solve_test {

using namespace viewkit;
using Kokkos::View;

Dense literal(int rows, int columns, const std::vector<long double>& values) {
  return Dense::of(rows, columns, [&](int i, int j) { return values[i * columns + j]; });
}

TEMPLATE_TEST_CASE("factors and pivots are LAPACK's", "[paths]", double, ComplexFloat) {
  Random random(1);
  const Index count = GENERATE(1, 70);
  const Ints pivots(count, 3, random), status(count, 1, random);

  // The first column has a tie, which the upper row wins.
  const Round<TestType> as({literal(3, 3, {1, 2, 5, -4, 4, 8, 4, 0, -4})}, count, random);
  batched_lu(as.view(), pivots.view(), status.first_column());
  CHECK(as.read()[0].at == literal(3, 3, {-4, 4, 8, -1, 4, 4, -0.25, 0.75, 4}).at);
  std::vector<int> rows = pivots.read(1);
  rows.resize(3);
  CHECK(rows == std::vector{1, 2, 2});

  const Round<TestType> ls({literal(3, 3, {4, 9, 9, 2, 17, 9, -6, 5, 14})}, count, random);
  batched_cholesky(ls.view(), status.first_column());
  CHECK(ls.read()[0].at == literal(3, 3, {2, 9, 9, 1, 4, 9, -3, 2, 1}).at);
  CHECK(status.read(1)[0] == 0);
}

TEMPLATE_TEST_CASE("a pivot may be subnormal or nearly the largest number", "[paths]", float,
                   double, ComplexFloat, ComplexDouble) {
  using Limits = std::numeric_limits<RealOf<TestType>>;
  Random random(2);
  const int n = GENERATE(2, 20);
  const long double scale = GENERATE(64.0L * Limits::denorm_min(), Limits::max() / 8.0L);
  const Dense a = Dense::of(n, n, [&](int i, int j) { return i == j ? 2 : i == j + 1; });
  const Dense x = Dense::of(n, 1, [](int, int) { return 1; });
  const Round<TestType> as({a.times(scale)}, 40, random), bs({(a * x).times(scale)}, 40, random);
  const Round<TestType> xs({x.times(0)}, 40, random);
  const Ints status(40, 1, random);

  batched_least_squares(as.view(), bs.view(), xs.view(), status.first_column());
  CHECK(status.read(1)[0] == n);
  CHECK((xs.read()[0] - x).norm() < 30 * n * epsilon<TestType>);
  batched_solve(as.view(), bs.view(), status.first_column());
  CHECK(status.read(1)[0] == 0);
  CHECK((bs.read()[0] - x).norm() < 30 * n * epsilon<TestType>);
}

TEMPLATE_TEST_CASE("a quotient may be nearly the largest or the least number", "[paths]",
                   ComplexFloat, ComplexDouble) {
  using Limits = std::numeric_limits<RealOf<TestType>>;
  Random random(5);
  const int n = GENERATE(1, 20);
  const long double value = GENERATE(0.99L * Limits::max(), 1.0L * Limits::denorm_min());
  const Dense x = Dense::of(n, 1, [&](int, int) { return value; }).template rounded<TestType>();
  const Round<TestType> as({Dense::identity(n)}, 40, random), bs({x}, 40, random);
  const Ints status(40, 1, random);
  batched_solve(as.view(), bs.view(), status.first_column());
  CHECK(bs.read()[0].at == x.at);
  batched_cholesky_solve(as.view(), bs.view());
  CHECK(bs.read()[0].at == x.at);
}

/// Fits b = 1000 + 2 i for i below m, with columns that are each slope i + offset and have rank 2.
template <class T>
void check_line_fit(int m, const std::vector<std::pair<double, double>>& columns) {
  const auto n = static_cast<int>(columns.size());
  const View<T***, Kokkos::HostSpace> a("a", 1, m, n);
  const View<T**, Kokkos::HostSpace> b("b", 1, m);
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) a(0, i, j) = columns[j].first * i + columns[j].second;
    b(0, i) = 1000 + 2 * i;
  }
  const View<T**> xs("xs", 1, n);
  const View<int*> ranks("ranks", 1);
  batched_least_squares(to_device(a), to_device(b), xs, ranks);
  double intercept = 0, slope = 0, largest_terms = 0;
  for (int j = 0; j < n; ++j) {
    const double x = detail::real_part(to_host(xs)(0, j));
    intercept += x * columns[j].second;
    slope += x * columns[j].first;
    largest_terms += std::abs(x) * (columns[j].first * m + columns[j].second);
  }
  CAPTURE(m, n, columns[0].first, columns[0].second);
  const double error = 30 * epsilon<T> * largest_terms;
  CHECK(to_host(ranks)(0) == 2);
  CHECK(std::abs(intercept - 1000) < std::min(error, 10.0));
  CHECK(std::abs(slope - 2) < 2 * error / m);
}

TEMPLATE_TEST_CASE("a fit keeps its intercept and finds a dependence, with any number of rows",
                   "[paths]", float, ComplexFloat) {
  // On a GPU one block solves the problem, which takes long.
  constexpr int most = detail::runs_on_host<Kokkos::DefaultExecutionSpace> ? 2'000'000 : 150'000;
  const int m = GENERATE_COPY(5, 64, 65, 3000, 100'000, most);
  using Columns = std::vector<std::pair<double, double>>;
  // The last has enough columns for the SIMD reflections of a CPU.
  Columns many{{0, 1}};
  for (int j = 1; j < 8 && m <= 100'000; ++j) many.emplace_back(j, j % 3);
  for (const Columns& columns :
       {Columns{{0, 1}, {1, 0}}, Columns{{0, 1}, {1, 0}, {2, 0}}, Columns{{1, 1}, {1, 0}, {0, 1}},
        Columns{{0, 0.1F}, {1.0 / (1 << 20), 0}, {0, 0.7F}}, Columns{{0, 1}, {1, 0}, {0, 1e-20}},
        many.size() > 1 ? many : Columns{{1, 0}, {0, 1}}}) {
    check_line_fit<TestType>(m, columns);
  }
}

TEST_CASE("a pivot out of range gives NaN for its own solution and no other", "[paths]") {
  Random random(3);
  const int n = GENERATE(1, 5, 14, 30, 70, 180), columns = GENERATE(1, 6);
  const int wrong[] = {0, -1, n, std::numeric_limits<int>::max(), std::numeric_limits<int>::min()};
  const int count = n < 100 ? 40 : 5;
  const Dense b = Dense::drawn<float>(n, columns, random).rounded<float>();
  const Round<double> lus({Dense::identity(n)}, count, random);
  const Round<double> bs(std::vector<Dense>(std::size(wrong), b), count, random);
  std::vector<int> rows(count * n);
  for (int e = 0; e < count * n; ++e) rows[e] = e % n == 0 ? wrong[e / n % 5] : e % n;
  const View<int*> memory = upload(rows);

  batched_lu_solve(lus.view(), View<const int**, Kokkos::LayoutRight>(memory.data(), count, n),
                   bs.view());
  const std::vector<Dense> xs = bs.read();
  CHECK(xs[0].at == b.at);
  for (std::size_t kind = 1; kind < xs.size(); ++kind) CHECK(xs[kind].is_all_nan());
}

TEST_CASE("rcond decides the rank") {
  Random random(4);
  const Round<double> as({literal(3, 2, {1, 0, 0, 1e-100L, 0, 0})}, 3, random);
  const Round<double> bs({literal(3, 1, {2, 3e-100L, 5})}, 3, random), xs({Dense{2, 1}}, 3, random);
  const Ints ranks(3, 1, random);
  for (const auto& [rcond, rank] :
       {std::pair(automatic, 1), {0, 2}, {1e-101, 2}, {1e-99, 1}, {2, 0}}) {
    batched_least_squares(as.view(), bs.view(), xs.view(), ranks.first_column(), rcond);
    CHECK(ranks.read(1)[0] == rank);
    CHECK((xs.read()[0] - literal(2, 1, {rank > 0 ? 2.0L : 0, rank > 1 ? 3.0L : 0})).norm() <
          1e-14);
    const Round<double> many({literal(3, 2, {1, 0, 0, 1e-100L, 0, 0})}, 40, random),
        inverses({Dense{2, 3}}, 40, random);
    const Ints other_ranks(40, 1, random);
    batched_pseudo_inverse(many.view(), inverses.view(), other_ranks.first_column(), rcond);
    CHECK(other_ranks.read(1)[0] == rank);
  }
}

TEST_CASE("one factor serves a whole batch through a stride of 0") {
  const View<float*> l = upload(std::vector<float>{2, 0, 1, 1});
  const View<float**> bs("bs", 100, 2);
  fill(bs, constant(4));
  batched_cholesky_solve(
      Strided<const float***>(l.data(), Kokkos::LayoutStride(100, 0, 2, 2, 2, 1)), bs);
  CHECK(compare(Kokkos::subview(bs, Kokkos::ALL, 0), 0).ok());
  CHECK(compare(Kokkos::subview(bs, Kokkos::ALL, 1), 2).ok());
}

TEST_CASE("a short column is kept in some matrices of a batch, whatever crew each has") {
  for (const int m : {16, 32, 64}) {
    for (const int n : {4, 8, 16}) {
      CAPTURE(m, n);
      constexpr int count = 100;
      // Columns of a Hadamard matrix. The last is shorter than the rounding errors of the others.
      const float small =
          2 * viewkit::detail::solve::rounding_in<float>(m, n) / std::sqrt(1.0F * m);
      const View<float***> as("as", count, m, n), xs("xs", count, n, m),
          expected("expected", count, n, m);
      const auto a = viewkit::to_host(as), x = viewkit::to_host(expected);
      for (int number = 0; number < count; ++number) {
        for (int e = 0; e < m * n; ++e) {
          const int i = e / n, j = e % n;
          const float size = j == n - 1 && number % 7 == 3 ? small : 1;
          a(number, i, j) = __builtin_parity(i & j) != 0 ? -size : size;
          x(number, j, i) = 1 / (m * a(number, i, j));
        }
      }
      viewkit::copy(as, a);
      viewkit::copy(expected, x);
      const View<int*> ranks("ranks", count);
      batched_pseudo_inverse(as, xs, ranks);
      CHECK(compare(ranks, n).ok());
      CHECK(compare(xs, expected, viewkit::Tolerance::relative(1e-4)).ok());
    }
  }
}

TEST_CASE("least squares without rows or right-hand sides, in a batch that fills vectors") {
  constexpr int count = 100;
  const View<int*> ranks("ranks", count);
  const View<float**> xs("xs", count, 2);
  fill(ranks, 9);
  fill(xs, 9);
  batched_least_squares(View<float***>("as", count, 0, 2), View<float**>("bs", count, 0), xs,
                        ranks);
  CHECK(compare(ranks, 0).ok());
  CHECK(compare(xs, 0).ok());

  const View<float***> as("as", count, 5, 2);
  fill(as, uniform(-1, 1, 1));
  batched_least_squares(as, View<float***>("bs", count, 5, 0), View<float***>("xs", count, 2, 0),
                        ranks);
  CHECK(compare(ranks, 2).ok());
}

TEST_CASE("extents of 0") {
  const View<int*> status("status", 3);
  fill(status, constant(9));
  batched_solve(View<float***>("as", 0, 4, 4), View<float**>("bs", 0, 4), View<int*>("status", 0));
  batched_lu(View<float***>("as", 3, 0, 0), View<int**>("pivots", 3, 0), status);
  CHECK(compare(status, 0).ok());

  batched_solve(View<float***>("zeros", 3, 2, 2), View<float***>("bs", 3, 2, 0), status);
  CHECK(compare(status, 1).ok());

  const View<float**> xs("xs", 3, 2);
  fill(xs, constant(9));
  batched_least_squares(View<float***>("as", 3, 0, 2), View<float**>("bs", 3, 0), xs, status);
  CHECK(compare(status, 0).ok());
  CHECK(compare(xs, 0).ok());

  const View<float***> none("none", 3, 0, 0);
  const View<float**> no_values("values", 3, 0);
  const View<float*> determinants("determinants", 3);
  batched_determinant(none, determinants);
  CHECK(compare(determinants, 1).ok());
  const auto reports_0 = [&](const auto& call) {
    fill(status, 9);
    call();
    return compare(status, 0).ok();
  };
  CHECK(reports_0([&] { batched_eigh(none, no_values, none, status); }));
  CHECK(reports_0([&] { batched_svd(View<float***>("as", 3, 0, 2), no_values, status); }));
  CHECK(reports_0([&] { batched_polar(none, none, none, status); }));
  CHECK(reports_0([&] {
    batched_pseudo_inverse(View<float***>("as", 3, 2, 0), View<float***>("xs", 3, 0, 2), status);
  }));
  const View<int**> order("order", 3, 2);
  batched_qr(View<float***>("as", 3, 0, 2), no_values, order);
  CHECK(compare(Kokkos::subview(order, Kokkos::ALL, 1), 1).ok());
}

TEST_CASE("wrong extents and overlaps throw before anything is written") {
  const View<float***> as("a", 5, 3, 3), tall("tall", 5, 4, 3);
  const View<float**> bs("b", 5, 3), longer("longer", 5, 4);
  const View<int**> pivots("p", 5, 3);
  const View<int*> status("s", 5), fewer("fewer", 4);
  const auto column = Kokkos::subview(as, Kokkos::ALL, Kokkos::ALL, 0);
  fill(status, constant(9));
  const auto says = [](const char* text) { return ContainsSubstring(text); };

  CHECK_THROWS_WITH(batched_solve(tall, longer, status),
                    "viewkit::batched_solve: As \"tall\" (5 x 4 x 3) must hold square matrices");
  CHECK_THROWS_WITH(batched_solve(as, longer, status),
                    "viewkit::batched_solve: Bs \"longer\" (5 x 4) must have the extents 5 x 3, to "
                    "go with As \"a\" (5 x 3 x 3)");
  CHECK_THROWS_WITH(batched_solve(as, bs, fewer), says("status \"fewer\" (4) must have"));
  CHECK_THROWS_WITH(batched_solve(as, column, status), says("must not overlap As"));
  CHECK_THROWS_WITH(batched_inverse(as, as, status), says("must not overlap As"));
  CHECK_THROWS_WITH(batched_inverse(as, View<float***>("x", 5, 3, 2), status),
                    says("5 x 3 x 3, to"));
  CHECK_THROWS_WITH(batched_lu(as, View<int**>("p", 5, 2), status), says("pivots \"p\" (5 x 2)"));
  CHECK_THROWS_WITH(batched_lu(as, pivots, Kokkos::subview(pivots, Kokkos::ALL, 0)),
                    says("must not overlap pivots"));
  CHECK_THROWS_WITH(batched_lu_solve(as, pivots, longer), says("to go with LUs"));
  CHECK_THROWS_WITH(batched_cholesky(tall, status), says("must hold square matrices"));
  CHECK_THROWS_WITH(batched_cholesky_solve(as, column), says("must not overlap Ls"));
  CHECK_THROWS_WITH(batched_least_squares(tall, longer, longer, status), says("Xs \"longer\""));
  CHECK_THROWS_WITH(batched_least_squares(as, bs, bs, status), says("must not overlap Bs"));
  CHECK_THROWS_WITH(batched_least_squares(tall, tall, View<float***>("x", 5, 3, 2), status),
                    says("5 x 3 x 3, to go with Bs"));
  CHECK_THROWS_WITH(batched_least_squares(tall, longer, bs, status, NAN), says("rcond is NaN"));
  CHECK_THROWS_WITH(batched_pseudo_inverse(tall, View<float***>("x", 5, 4, 3), status),
                    says("5 x 3 x 4, to go with As"));
  CHECK_THROWS_WITH(batched_determinant(tall, View<float*>("d", 5)),
                    says("must hold square matrices"));
  CHECK_THROWS_WITH(batched_triangular_solve(as, longer, status, Triangle::lower),
                    says("Bs \"longer\""));
  CHECK_THROWS_WITH(batched_qr(tall, longer),
                    says("taus \"longer\" (5 x 4) must have the extents 5 x 3"));
  CHECK_THROWS_WITH(batched_qr(as, column), says("must not overlap As"));
  CHECK_THROWS_WITH(batched_apply_q(adjoint(tall), bs, bs),
                    says("must have the extents 5 x 4, to go with QRs"));
  CHECK_THROWS_WITH(batched_eigh(tall, bs, status), says("must hold square matrices"));
  CHECK_THROWS_WITH(batched_eigh(as, bs, as, status),
                    says("vectors \"a\" (5 x 3 x 3) must not overlap As"));
  CHECK_THROWS_WITH(batched_svd(tall, longer, status), says("values \"longer\""));
  CHECK_THROWS_WITH(batched_svd(tall, bs, as, as, status),
                    says("Us \"a\" (5 x 3 x 3) must have the extents 5 x 4 x 3"));
  const View<float***> other("other", 5, 3, 3);
  CHECK_THROWS_WITH(batched_polar(as, other, other, status), says("must not overlap Qs"));
  CHECK((compare(other, 0).ok() && compare(bs, 0).ok()));

  const Index side = (Index{1} << 30) + 1;
  const Strided<const float***> vast(as.data(), Kokkos::LayoutStride(5, 0, side, 0, side, 0));
  CHECK_THROWS_WITH(batched_solve(vast, bs, status), says("more than 2^30 rows or columns"));
  CHECK(compare(status, 9).ok());
}

}  // namespace solve_test
