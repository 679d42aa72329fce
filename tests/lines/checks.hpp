// LAPACK's kinds of tridiagonal matrix, and its scaled residual for them.
#pragma once

#include <viewkit/tridiagonal.hpp>

#include "solve/checks.hpp"

namespace solve_test {

/// The columns are lower, diagonal and upper.
struct Bands {
  Dense at;
  int status = 0;
};

/// Bad lines lie among the good ones. An open line has NaN past its ends.
template <class T>
std::vector<Bands> kinds_of_line(int n, bool is_periodic, Random& random) {
  const Dense drawn = Dense::drawn<T>(n, 3, random);
  const auto with_diagonal = [&](long double margin) {
    return drawn.with([&](int i, int j, Precise x) {
      return j != 1 ? x
                    : x / std::abs(x) * (std::abs(drawn(i, 0)) + std::abs(drawn(i, 2))) * margin;
    });
  };
  const auto constant = [&](long double lower, long double diagonal, long double upper) {
    return Dense::of(n, 3, [&](int, int j) { return j == 0 ? lower : j == 1 ? diagonal : upper; });
  };
  const Dense dominant = with_diagonal(1.5), laplace = constant(-1, 2, -1);
  const auto k = static_cast<int>(random() % n);
  std::vector<Bands> all{
      {dominant},
      {with_entry(dominant, k, 1, nan), not_zero},
      {drawn},
      {dominant.with([&](int i, int, Precise x) { return i == k ? 0 : x; }), not_zero},
      {with_entry(laplace, 0, 1, 3)},
      {with_entry(dominant, k, 1, infinity), not_zero},
      {with_entry(dominant, k, 1, n > 2 ? 1e-12L : 7)},
      {dominant.times(huge<T>)},
      {drawn.times(1 / huge<T>)},
      {dominant.with([](int i, int, Precise x) { return x * std::pow(30.0L, i % 5); })},
      {constant(-1, 1.9, -1)},
      {with_diagonal(1.001)}};
  if (n % 2 == 0 && !is_periodic) all.push_back({constant(1, 0, 1)});
  if (!is_periodic)
    all.push_back({with_entry(with_entry(laplace, 0, 1, 1), n - 1, 1, n > 1), not_zero});
  if (k > 0) all.push_back({with_entry(dominant, k, 0, -infinity), not_zero});
  if (k + 1 < n) all.push_back({with_entry(dominant, k, 2, nan), not_zero});
  for (Bands& bands : all) {
    if (!is_periodic) bands.at(0, 0) = bands.at(n - 1, 2) = nan;
    bands.at = bands.at.template rounded<T>();
  }
  return all;
}

/// |b - A x| / (eps |A| |x|), with no factor for the length. The diagonal is column `below`.
template <class T>
void check_residual(const Dense& bands, int below, bool is_periodic, const Dense& b,
                    const Dense& x) {
  const int n = b.rows;
  Dense residual = b, columns{1, n};
  for (int i = 0; i < n; ++i) {
    for (int band = 0; band < bands.columns; ++band) {
      const int j = i + band - below, wrapped = (j % n + n) % n;
      if (!is_periodic && j != wrapped) continue;
      residual(i, 0) -= bands(i, band) * x(wrapped, 0);
      columns(0, wrapped) += std::abs(bands(i, band));
    }
  }
  CHECK(scaled(residual.norm(), epsilon<T> * columns.norm() * x.norm()) < 30);
}

template <class T>
void check_line(const Bands& bands, bool is_periodic, const Dense& b, const Dense& x, int status) {
  CHECK((status != 0) == (bands.status != 0));
  if (bands.status == 0) return check_residual<T>(bands.at, 1, is_periodic, b, x);
  CHECK(x.is_all_nan());
}

/// Calls solve(lower, diagonal, upper, B, status) for `count` lines along axis 1, in any storage.
template <class T, class B, class Solve>
void check_lines(int n, Index count, bool is_periodic, bool keeps_inputs, Random& random,
                 const Solve& solve) {
  CAPTURE(n, count, is_periodic);
  const std::vector<Bands> kinds = kinds_of_line<T>(n, is_periodic, random);
  const auto band = [&](int j) {
    std::vector<Dense> columns;
    columns.reserve(kinds.size());
    for (const Bands& kind : kinds) columns.push_back(kind.at.column(j));
    return Round<T>(columns, count, random);
  };
  const Round<T> lower = band(0), diagonal = band(1), upper = band(2);
  const Dense b = Dense::drawn<B>(n, 1, random).template rounded<B>();
  const Round<B> bs(std::vector<Dense>(kinds.size(), b), count, random);
  const Ints status(count, 1, random);
  const auto flat = [](const auto& round) {
    return Kokkos::subview(round.view(), Kokkos::ALL, Kokkos::ALL, 0);
  };

  solve(flat(lower), flat(diagonal), flat(upper), flat(bs), status.first_column());
  if (keeps_inputs)
    CHECK((lower.is_unchanged() && diagonal.is_unchanged() && upper.is_unchanged()));
  const std::vector<int> statuses = status.read(static_cast<Index>(kinds.size()));
  const std::vector<Dense> xs = bs.read();
  for (std::size_t kind = 0; kind < xs.size(); ++kind) {
    CAPTURE(kind);
    check_line<T>(kinds[kind], is_periodic, b, xs[kind], statuses[kind]);
  }
}

}  // namespace solve_test
