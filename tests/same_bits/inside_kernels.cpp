// A reproducible call inside a kernel has the bits of the batched one.
#include "problems.hpp"

namespace viewkit::test {

template <class T, bool by_team>
struct EachProblem {
  Batch<T> all;

  KOKKOS_INLINE_FUNCTION void operator()(const Member& member) const {
    const int i = member.league_rank();
    const auto matrix = [i](const auto& x) {
      return Kokkos::subview(x, i, Kokkos::ALL, Kokkos::ALL);
    };
    const auto row = [i](const auto& x) { return Kokkos::subview(x, i, Kokkos::ALL); };
    const Operands<decltype(matrix(all.a)), decltype(row(all.taus)), decltype(row(all.values)),
                   decltype(row(all.order))>
        p{matrix(all.a), matrix(all.b), matrix(all.x),   matrix(all.y), matrix(all.u),
          matrix(all.v), row(all.taus), row(all.values), row(all.order)};
    const int status = run_in_kernel<by_team>(all.operation, member, p);
    Kokkos::single(Kokkos::PerTeam(member), [&] { all.status(i) = status; });
  }
};

/// The same on arrays of 3 x 3, which stay in registers.
template <class T>
struct EachArray {
  Batch<T> all;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const {
    constexpr Arithmetic how = Arithmetic::reproducible;
    const auto matrix = [i](const auto& x) {
      return Kokkos::subview(x, i, Kokkos::ALL, Kokkos::ALL);
    };
    const auto row = [i](const auto& x) { return Kokkos::subview(x, i, Kokkos::ALL); };
    T a[3][3];
    serial::copy(a, matrix(all.a));
    int& status = all.status(i);
    if (all.operation == Operation::lu) {
      status = serial::lu(a, row(all.order), how);
      serial::lu_solve(a, row(all.order), matrix(all.b), how);
      serial::lu_solve(adjoint(a), row(all.order), matrix(all.x), how);
    } else if (all.operation == Operation::cholesky) {
      status = serial::cholesky(a, how);
      serial::cholesky_solve(a, matrix(all.b), how);
    } else if (all.operation == Operation::inverse) {
      status = serial::inverse(a, matrix(all.y), how);
    } else if (all.operation == Operation::determinant) {
      all.taus(i, 0) = serial::determinant(a, how);
    } else if (all.operation == Operation::eigh) {
      status = serial::eigh(a, row(all.values), matrix(all.v), how);
    } else {
      status = serial::polar(a, matrix(all.u), matrix(all.v), how);
    }
    serial::copy(matrix(all.a), a);
  }
};

template <class T>
void check_against_batched(const Batch<T>& found, Sides sides) {
  const Batch<T> expected(found.operation, sides, kinds, false);
  run_batched(found.operation, expected, expected.status);
  for (int kind = 0; kind < kinds; ++kind) {
    CAPTURE(found.operation, sides.m, sides.n, kind);
    CHECK(found.hash(kind) == expected.hash(kind));
  }
}

template <class T, bool by_team>
void check_crew(int threads, int lanes, bool is_left) {
  CAPTURE(by_team, threads, lanes);
  for (const Operation operation : all_operations()) {
    for (const Sides sides : sides_for(operation)) {
      if (sides.n > 40 && threads * lanes < 32) continue;
      const Batch<T> all(operation, sides, kinds, is_left);
      Kokkos::parallel_for(Kokkos::TeamPolicy<>(kinds, threads, lanes),
                           EachProblem<T, by_team>{all});
      check_against_batched(all, sides);
    }
  }
}

TEMPLATE_TEST_CASE("a thread and any team have the bits of the batched call", "[kernels]", float,
                   Kokkos::complex<double>) {
  check_crew<TestType, false>(1, 1, false);
  if (detail::runs_on_host<Kokkos::DefaultExecutionSpace>) {
    check_crew<TestType, true>(Kokkos::DefaultExecutionSpace().concurrency() % 2 == 0 ? 2 : 1, 1,
                               true);
  } else {
    check_crew<TestType, true>(96, 1, true);
    check_crew<TestType, true>(3, 4, false);
  }
}

TEMPLATE_TEST_CASE("small arrays have the bits of the batched call", "[kernels]", double,
                   Kokkos::complex<float>) {
  for (const Operation operation : {Operation::lu, Operation::cholesky, Operation::inverse,
                                    Operation::determinant, Operation::eigh, Operation::polar}) {
    const Batch<TestType> all(operation, {3, 3, 2}, kinds, false);
    Kokkos::parallel_for(+kinds, EachArray<TestType>{all});
    check_against_batched(all, {3, 3, 2});
  }
}

}  // namespace viewkit::test
