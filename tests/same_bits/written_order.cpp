// The orders that docs/reproducibility.md spells out, as plain loops.
#include <cmath>

#include "problems.hpp"

namespace viewkit::test {
namespace {

using Matrix = Kokkos::View<double**, Kokkos::HostSpace>;

Matrix first_of(const Batch<double>::Stack& stack) {
  const Matrix x("first", stack.extent(1), stack.extent(2));
  copy(x, Kokkos::subview(stack, 0, Kokkos::ALL, Kokkos::ALL));
  return x;
}

void subtract(double& c, double a, double b) { c = std::fma(-a, b, c); }

/// LU of A, with the same steps on the first column of B.
void eliminate(const Matrix& a, const Matrix& b) {
  const int n = a.extent_int(0);
  for (int k = 0; k < n; ++k) {
    int pivot = k;
    for (int i = k; i < n; ++i) pivot = std::abs(a(i, k)) > std::abs(a(pivot, k)) ? i : pivot;
    for (int j = 0; j < n; ++j) std::swap(a(k, j), a(pivot, j));
    std::swap(b(k, 0), b(pivot, 0));
    for (int i = k + 1; i < n; ++i) {
      a(i, k) *= 1 / a(k, k);
      for (int j = k + 1; j < n; ++j) subtract(a(i, j), a(i, k), a(k, j));
      subtract(b(i, 0), a(i, k), b(k, 0));
    }
  }
}

void substitute_back(const Matrix& u, const Matrix& b) {
  for (int k = u.extent_int(0) - 1; k >= 0; --k) {
    b(k, 0) *= 1 / u(k, k);
    for (int i = 0; i < k; ++i) subtract(b(i, 0), u(i, k), b(k, 0));
  }
}

}  // namespace

TEST_CASE("LU and its solve follow the written order") {
  const Batch<double> p(Operation::lu, {37, 37, 1}, 1, false);
  const Matrix a = first_of(p.a), b = first_of(p.b);
  eliminate(a, b);
  substitute_back(a, b);
  run_batched(Operation::lu, p, p.status);
  CHECK(are_equal(first_of(p.a), a));
  CHECK(are_equal(first_of(p.b), b));
}

TEST_CASE("Cholesky follows the written order") {
  const int n = 37;
  const Batch<double> p(Operation::cholesky, {n, n, 1}, 1, false);
  const Matrix a = first_of(p.a);
  for (int k = 0; k < n; ++k) {
    a(k, k) = std::sqrt(a(k, k));
    for (int i = k + 1; i < n; ++i) {
      a(i, k) *= 1 / a(k, k);
      for (int j = k + 1; j <= i; ++j) subtract(a(i, j), a(i, k), a(j, k));
    }
  }
  run_batched(Operation::cholesky, p, p.status);
  CHECK(are_equal(first_of(p.a), a));
}

TEST_CASE("a line has the bits of LU on its whole matrix, in the line's order") {
  const int n = 23;
  for (const int bands : {3, 6}) {
    for (const Ends ends : {Ends::open, Ends::periodic}) {
      CAPTURE(bands, ends);
      const auto place = [&](int i) {
        return ends == Ends::open ? i : 2 * i < n ? 2 * i : 2 * (n - 1 - i) + 1;
      };
      const Batch<double> p(Operation::tridiagonal, {n, bands, 1}, 1, false);
      const Matrix given = first_of(p.a), line = first_of(p.b), a("a", n, n), b("b", n, 1);
      for (int e = 0; e < n * bands; ++e) {
        const int i = e / bands, j = i + e % bands - 1;
        if (ends == Ends::periodic || (j >= 0 && j < n))
          a(place(i), place((j + n) % n)) = given(i, e % bands);
        b(place(i), 0) = line(i, 0);
      }
      eliminate(a, b);
      substitute_back(a, b);
      for (int i = 0; i < n; ++i) line(i, 0) = b(place(i), 0);

      const auto band = [&](int d) { return Kokkos::subview(p.a, 0, Kokkos::ALL, d); };
      if (bands == 3) {
        tridiagonal_solve(band(0), band(1), band(2),
                          Kokkos::subview(p.b, Kokkos::ALL, Kokkos::ALL, 0), along(1), p.status,
                          ends, reproducible);
      } else {
        band_solve(band_lu(Kokkos::subview(p.a, 0, Kokkos::ALL, Kokkos::ALL), 1, ends), p.b,
                   along(1), reproducible);
      }
      CHECK(are_equal(first_of(p.b), line));
    }
  }
}

}  // namespace viewkit::test
