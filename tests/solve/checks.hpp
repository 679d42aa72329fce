// Hard problems, and LAPACK's scaled residuals for them. `Calls` has the batched functions, or
// kernels that stand in for them.
#pragma once

#include <viewkit/solve_options.hpp>

#include "dense.hpp"

namespace solve_test {

inline constexpr int not_zero = -1;
inline constexpr long double nan = std::numeric_limits<long double>::quiet_NaN();
inline constexpr long double infinity = std::numeric_limits<long double>::infinity();

/// A square of it is out of range.
template <class T>
inline const long double huge = std::pow(std::numeric_limits<RealOf<T>>::max() * 1.0L, 0.7L);

/// Good and bad matrices in turns, with the status of each.
template <class T>
struct Problems {
  std::vector<Dense> matrices;
  std::vector<int> statuses;

  void add(const Dense& matrix, int status = 0) {
    matrices.push_back(matrix.rounded<T>());
    statuses.push_back(status);
  }
  Index size() const { return static_cast<Index>(matrices.size()); }

  std::vector<Dense> right_sides(int columns, Random& random) const {
    return std::vector<Dense>(
        size(), Dense::drawn<T>(matrices[0].rows, columns, random).template rounded<T>());
  }

  void check_statuses(const Ints& found) const {
    const std::vector<int> values = found.read(size());
    for (std::size_t kind = 0; kind < std::min(values.size(), statuses.size()); ++kind) {
      CAPTURE(kind, values[kind]);
      const bool is_a_step = values[kind] > 0 && values[kind] <= matrices[0].rows;
      CHECK((statuses[kind] == not_zero ? is_a_step : values[kind] == statuses[kind]));
    }
  }

  void check_solutions(const std::vector<Dense>& xs, const Dense& b) const {
    for (std::size_t kind = 0; kind < xs.size(); ++kind) {
      CAPTURE(kind);
      if (statuses[kind] == 0) {
        check_solution<T>(matrices[kind], xs[kind], b);
      } else {
        CHECK(xs[kind].is_all_nan());
      }
    }
  }
};

inline Dense with_entry(Dense x, int i, int j, long double value) {
  x(i, j) = value;
  return x;
}

template <class T>
Problems<T> square_problems(int n, Random& random) {
  const auto any = [&] { return static_cast<int>(random() % n); };
  const Dense a = Dense::drawn<T>(n, n, random);
  const int zero = any(), other_zero = any();
  Problems<T> all;
  all.add(a);
  all.add(a.with([&](int, int j, Precise x) { return j == zero || j == other_zero ? 0 : x; }),
          std::min(zero, other_zero) + 1);
  all.add(Dense::with_singular_values<T>(n, n, n, 1000 * epsilon<T>, random(), random()));
  all.add(with_entry(a, any(), any(), nan), not_zero);
  // Every step has to fetch its pivot from the last row.
  all.add(a.with([&](int i, int j, Precise x) { return j == (i + 1) % n ? 1 : x * 1e-20L; }));
  all.add(with_entry(Dense::identity(n), any(), any(), -infinity), not_zero);
  all.add(a.times(random() % 2 == 0 ? huge<T> : 1 / huge<T>));
  all.add(a.with([&](int i, int, Precise x) { return i == zero ? 0 : x; }), n);
  all.add(a.with([&](int i, int j, Precise x) { return x * std::pow(30.0L, i % 7 - j % 5); }));
  all.add(a.with(
      [&](int i, int j, Precise x) { return a(i, 0) * a(0, j) + x * std::sqrt(epsilon<T>); }));
  return all;
}

/// P A = L U within rounding, for singular matrices too, and no multiplier is larger than 1.
template <class T>
void check_lu_factors(Dense a, const Dense& factors, const int* pivots) {
  const int n = a.rows;
  for (int k = 0; k < n; ++k) {
    REQUIRE((pivots[k] >= k && pivots[k] < n));
    for (int j = 0; j < n; ++j) std::swap(a(k, j), a(pivots[k], j));
  }
  const Dense l = factors.with([](int i, int j, Precise x) { return j < i ? x : Precise(i == j); });
  const Dense u = factors.with([](int i, int j, Precise x) { return j < i ? 0 : x; });
  CHECK(scaled((a - l * u).norm(), n * epsilon<T> * a.norm()) < 30);
  const long double bound = 1.0001 * viewkit::detail::reals_in<T>;  // By |re| + |im|.
  CHECK(std::all_of(l.at.begin(), l.at.end(), [&](Precise x) { return std::norm(x) <= bound; }));
}

template <class T, class Calls>
void check_lu(const Calls& calls, int n, Index count, int columns, Random& random) {
  CAPTURE(n, count, columns);
  const Problems<T> problems = square_problems<T>(n, random);
  const std::vector<Dense> bs = problems.right_sides(columns, random);
  const Round<T> as(problems.matrices, count, random), xs(bs, count, random);
  const Ints pivots(count, n, random), status(count, 1, random);

  calls.lu(as.view(), pivots.view(), status.first_column());
  problems.check_statuses(status);
  const std::vector<int> rows = pivots.read(problems.size());
  const std::vector<Dense> factors = as.read();
  for (std::size_t kind = 0; kind < factors.size(); ++kind) {
    CAPTURE(kind);
    if (problems.statuses[kind] != not_zero)
      check_lu_factors<T>(problems.matrices[kind], factors[kind], &rows[kind * n]);
  }

  calls.lu_solve(as.view(), pivots.view(), xs.view());
  problems.check_solutions(xs.read(), bs[0]);
}

template <class T>
Problems<T> hermitian_problems(int n, Random& random) {
  const auto definite = [&](long double least) {
    const unsigned seed = random();
    const Dense x = Dense::with_singular_values<T>(n, n, n, least, seed, seed).lower();
    return x.with([&](int i, int j, Precise y) {
      return i == j ? y.real() : j < i ? y : std::conj(x(j, i));
    });
  };
  const Dense a = definite(0.1);
  const auto k = static_cast<int>(random() % n), before = static_cast<int>(random() % (k + 1));
  Problems<T> all;
  all.add(a);
  all.add(with_entry(a, k, k, -1), k + 1);
  all.add(definite(1000 * epsilon<T>));
  all.add(with_entry(a, k, before, nan), k + 1);
  all.add(a.times(random() % 2 == 0 ? huge<T> : 1 / huge<T>));
  all.add(with_entry(a, k, before, infinity), k + 1);
  all.add(a.with([&](int i, int j, Precise x) { return x * std::pow(30.0L, i % 5 + j % 5); }));
  all.add(a.with([&](int i, int j, Precise x) { return i == k || j == k ? 0 : x; }), k + 1);
  all.add(Dense::identity(n));
  return all;
}

template <class T, class Calls>
void check_cholesky(const Calls& calls, int n, Index count, int columns, Random& random) {
  CAPTURE(n, count, columns);
  const Problems<T> problems = hermitian_problems<T>(n, random);
  const auto above = [](int i, int j) { return (i + j) % 2 == 0 ? 77 : infinity; };
  std::vector<Dense> halves = problems.matrices;
  for (Dense& a : halves)
    a = a.with([&](int i, int j, Precise x) { return j <= i ? x : above(i, j); });
  const std::vector<Dense> bs = problems.right_sides(columns, random);
  const Round<T> as(halves, count, random), xs(bs, count, random);
  const Ints status(count, 1, random);

  calls.cholesky(as.view(), status.first_column());
  problems.check_statuses(status);
  const std::vector<Dense> factors = as.read();
  for (std::size_t kind = 0; kind < factors.size(); ++kind) {
    CAPTURE(kind);
    const Dense &a = problems.matrices[kind], l = factors[kind].lower();
    const Dense changed = factors[kind].with(
        [&](int i, int j, Precise x) { return j > i && x != Precise(above(i, j)); });
    CHECK(changed.norm() == 0);
    if (problems.statuses[kind] == 0)
      CHECK(scaled((a - l * l.adjoint()).norm(), n * epsilon<T> * a.norm()) < 30);
  }

  calls.cholesky_solve(as.view(), xs.view());
  problems.check_solutions(xs.read(), bs[0]);
}

template <class T, class Calls>
void check_triangular(const Calls& calls, int n, Index count, int columns, Random& random) {
  const bool is_upper = random() % 2 == 0, is_unit = random() % 2 == 0;
  const bool is_adjoint = random() % 2 == 0;
  CAPTURE(n, count, columns, is_upper, is_unit, is_adjoint);
  const auto is_read = [&](int i, int j) { return i == j ? !is_unit : (i < j) == is_upper; };
  const Dense a = Dense::drawn<T>(n, n, random).with([&](int i, int j, Precise x) {
    return !is_read(i, j) ? Precise(i == j) : i == j ? x + 5.0L : x / (1.0L * n);
  });
  const auto k = static_cast<int>(random() % n);
  Problems<T> problems;
  problems.add(a);
  if (!is_unit) problems.add(with_entry(a, k, k, 0), k + 1);

  std::vector<Dense> stored = problems.matrices;
  for (Dense& x : stored) {
    x = x.with([&](int i, int j, Precise y) { return is_read(i, j) ? y : nan; });
    if (is_adjoint) x = x.adjoint();
  }
  const std::vector<Dense> bs = problems.right_sides(columns, random);
  const Round<T> as(stored, count, random), xs(bs, count, random);
  const Ints status(count, 1, random);
  using viewkit::Diagonal, viewkit::Triangle;
  calls.triangular_solve(as.view(), is_adjoint, xs.view(), status.first_column(),
                         is_upper ? Triangle::upper : Triangle::lower,
                         is_unit ? Diagonal::unit : Diagonal::stored);
  problems.check_statuses(status);
  problems.check_solutions(xs.read(), bs[0]);
}

/// In place of a number of columns: B is the identity, and the call is for the pseudo-inverse.
inline constexpr int identity_columns = -1;

/// The residual is orthogonal to A's range, and the solution to its null space.
template <class T, class Calls>
void check_least_squares(const Calls& calls, int m, int n, Index count, int columns,
                         Random& random) {
  CAPTURE(m, n, count, columns);
  const bool inverts = columns == identity_columns;
  if (inverts) columns = m;
  struct Kind {
    int rank;
    long double least_value, scale_of_a, scale_of_b;
  };
  const int full = std::min(m, n), some = static_cast<int>(random() % (full + 1));
  const long double ill = std::pow(epsilon<T>, 0.4L), vast = std::pow(huge<T>, 1.39L);
  const Kind kinds[] = {{full, 0.1, 1, 1},          {some, 0.1, 1, 1}, {-1, 0.1, 1, 1},
                        {full, ill, 1, 1},          {0, 1, 1, 1},      {some, 0.1, vast, vast},
                        {full, 0.1, 1 / huge<T>, 1}};
  const unsigned v_seed = random();
  std::vector<Dense> matrices, bs;
  for (const Kind& kind : kinds) {
    Dense a = Dense::with_singular_values<T>(m, n, kind.rank, kind.least_value, random(), v_seed);
    if (kind.rank < 0) a(random() % m, random() % n) = random() % 2 == 0 ? nan : infinity;
    matrices.push_back(a.times(kind.scale_of_a).template rounded<T>());
    const Dense b = Dense::drawn<T>(m, columns, random).times(kind.scale_of_b / 4);
    bs.push_back(inverts ? Dense::identity(m) : b.rounded<T>());
  }
  const Round<T> as(matrices, count, random), given(bs, count, random);
  const Round<T> xs(std::vector<Dense>(bs.size(), Dense::drawn<T>(n, columns, random)), count,
                    random);
  const Ints ranks(count, 1, random);

  if (inverts) {
    calls.pseudo_inverse(as.view(), xs.view(), ranks.first_column());
  } else {
    calls.least_squares(as.view(), given.view(), xs.view(), ranks.first_column());
  }
  if (Calls::keeps_inputs) CHECK((as.is_unchanged() && given.is_unchanged()));
  const std::vector<int> found = ranks.read(std::size(kinds));
  const std::vector<Dense> solutions = xs.read();
  const Dense v = Dense::identity(n).mixed<T>(v_seed);
  for (std::size_t kind = 0; kind < solutions.size(); ++kind) {
    CAPTURE(kind);
    const Dense &a = matrices[kind], &b = bs[kind], &x = solutions[kind];
    const int rank = kinds[kind].rank;
    CHECK(found[kind] == rank);
    if (rank < 0) {
      CHECK(x.is_all_nan());
      continue;
    }
    const long double unit = std::max(m, n) * epsilon<T>, size = a.norm() * x.norm() + b.norm();
    // A wide matrix is inverted through its transpose, whose residual is the small one.
    const Dense gradient =
        inverts && m < n ? (Dense::identity(n) - x * a) * a.adjoint() : a.adjoint() * (b - a * x);
    CHECK(scaled(gradient.norm(), unit * a.adjoint().norm() * size) < 30);
    const Dense null =
        (v.adjoint() * x).with([&](int i, int, Precise y) { return i < rank ? 0 : y; });
    CHECK(scaled(null.norm(), unit * x.norm() / kinds[kind].least_value) < 30);
  }
}

/// Log-uniform.
inline int draw_side(int least, int most, Random& random) {
  std::uniform_real_distribution<double> logarithm(std::log(least), std::log(most + 1));
  return static_cast<int>(std::exp(logarithm(random)));
}

}  // namespace solve_test
