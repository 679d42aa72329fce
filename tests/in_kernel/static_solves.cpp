// The unrolled solves for a static n, against those that take any n.
#include "in_kernel/crews.hpp"

namespace viewkit::test {
namespace {

/// LU, Cholesky and the triangular solve each have their own A and B.
template <class Matrices, class Columns>
struct Solves {
  Matrices as;
  Columns bs;
  Kokkos::View<int*> pivots, statuses;

  KOKKOS_FUNCTION void operator()(int) const {
    const auto a = [&](int i) { return Kokkos::subview(as, i, Kokkos::ALL, Kokkos::ALL); };
    const auto b = [&](int i) { return Kokkos::subview(bs, i, Kokkos::ALL, Kokkos::ALL); };
    statuses(0) = serial::lu(a(0), pivots);
    statuses(1) = serial::lu_solve(a(0), pivots, b(0));
    statuses(2) = serial::cholesky(a(1));
    statuses(3) = serial::cholesky_solve(a(1), b(1));
    statuses(4) = serial::triangular_solve(adjoint(a(2)), b(2), Triangle::upper);
  }
};

template <class T, int n>
void check_side() {
  using Right = Kokkos::LayoutRight;
  using Any = Kokkos::View<T***, Right>;
  using Real = detail::RealOf<T>;
  const Kokkos::View<T* [n][n], Right> as("as", 3);
  const Kokkos::View<T* [n][2], Right> bs("bs", 3);
  const Any any_as("any as", 3, n, n), any_bs("any bs", 3, n, 2);
  const Kokkos::View<int*> pivots("pivots", n), statuses("statuses", 5);
  const Kokkos::View<int*> any_pivots("any pivots", n), any_statuses("any statuses", 5);

  for (int round = 0; round < 12; ++round) {
    CAPTURE(n, round);
    fill(as, uniform(-1.0, 1.0, round));
    fill(bs, uniform(-1.0, 1.0, 100 + round));
    // Entries that keep the matrices well conditioned. Those of the first call for exchanges.
    for (int i = 0; i < n; ++i) {
      fill(Kokkos::subview(as, 0, (i + round) % n, i), 2 * n);
      fill(Kokkos::subview(as, std::pair(1, 3), i, i), 2 * n);
    }
    const bool is_bad = round >= 6;
    const Real bad = round % 2 == 0 ? 0 : std::numeric_limits<Real>::quiet_NaN();
    if (is_bad) fill(Kokkos::subview(as, Kokkos::ALL, Kokkos::ALL, round % n), bad);
    copy(any_as, as);
    copy(any_bs, bs);

    Kokkos::parallel_for(1, Solves<decltype(as), decltype(bs)>{as, bs, pivots, statuses});
    Kokkos::parallel_for(1, Solves<Any, Any>{any_as, any_bs, any_pivots, any_statuses});
    CHECK(are_equal(statuses, std::vector(5, is_bad ? round % n + 1 : 0)));
    CHECK(are_equal(statuses, any_statuses));
    const Tolerance tolerance =
        Tolerance::absolute(16 * n * std::numeric_limits<Real>::epsilon()).equal_nan();
    CHECK(compare(bs, any_bs, tolerance).ok());
    if (is_bad) continue;
    CHECK(are_equal(pivots, any_pivots));
    CHECK(compare(as, any_as, tolerance).ok());
  }
}

TEST_CASE("solves of a static side have the factors, pivots and statuses of any other") {
  check_side<double, 1>();
  check_side<double, 5>();
  check_side<float, 9>();
  check_side<Kokkos::complex<double>, 3>();
}

}  // namespace
}  // namespace viewkit::test
