// Every batched solve and factorisation, the solves along lines and some inside a kernel, with
// Arithmetic::reproducible against Arithmetic::native.
#include <viewkit/viewkit.hpp>

#include "either.hpp"
#include "systems.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Kokkos::ALL;
constexpr bool on_host = detail::runs_on_host<Exec>;

/// solve(arithmetic) leaves a result in `result`. An error is how far its norm is from native's.
template <class Solve, class Result>
void race(Bench& bench, const Case& subject, const std::function<void()>& restore,
          const Result& result, const Solve& solve) {
  if (!bench.wants(subject)) return;
  restore();
  solve(Arithmetic::native);
  const double expected = norm(result);
  bench.race(Exec(), subject,
             {{"viewkit", [&] { solve(Arithmetic::reproducible); },
               [&] { return std::abs(norm(result) / expected - 1); }, 0, restore},
              {"native", [&] { solve(Arithmetic::native); }, {}, 0, restore}});
}

enum class Call { solve, least_squares, eigh };

/// A thread or a team for each problem.
template <Call call>
struct InKernel {
  Kokkos::View<double***, Kokkos::LayoutRight> as, vs;
  Kokkos::View<double**, Kokkos::LayoutRight> bs, xs;
  Kokkos::View<int**, Kokkos::LayoutRight> pivots;
  Arithmetic how;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const { run(Thread(), i); }
  KOKKOS_INLINE_FUNCTION void operator()(const Kokkos::TeamPolicy<Exec>::member_type& team) const {
    run(team, team.league_rank());
  }

  template <class Who>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Who& who, int i) const {
    const auto a = one_of(as, i);
    if constexpr (call == Call::solve) {
      either::lu(who, a, one_of(pivots, i), how);
      either::lu_solve(who, a, one_of(pivots, i), one_of(xs, i), how);
    } else if constexpr (call == Call::least_squares) {
      either::least_squares(who, a, one_of(bs, i), one_of(xs, i), double{automatic}, how);
    } else {
      either::eigh(who, a, one_of(xs, i), one_of(vs, i), how);
    }
  }
};

template <class T>
void run_matrices(Bench& bench, Index n) {
  using Stack = Kokkos::View<T***, Kokkos::LayoutRight>;
  const Index count = std::max<Index>(on_host ? 32 : 2048, (on_host ? 1 << 16 : 1 << 23) / (n * n));
  const Stack given("given", count, n, n), a("a", count, n, n), u("u", count, n, n),
      v("v", count, n, n);
  const Kokkos::View<T**, Kokkos::LayoutRight> b("b", count, n), x("x", count, n);
  const Kokkos::View<detail::RealOf<T>**, Kokkos::LayoutRight> values("values", count, n);
  const Kokkos::View<int**, Kokkos::LayoutRight> order("order", count, n);
  const Kokkos::View<int*> status("status", count);
  fill(u, uniform(-1.0, 1.0, 1));
  for (Index i = 0; i < n; ++i) fill(Kokkos::subview(given, ALL, i, i), 0.75);
  batched_gemm(1.0 / n, u, adjoint(u), 1, given);
  const auto restore = [&] {
    Kokkos::deep_copy(Exec(), a, given);
    fill(b, 1);
    fill(x, 0.25);
  };
  const auto time = [&](const std::string& name, const auto& result, const auto& solve) {
    race(bench,
         {group_name<Exec, T>("reproducible " + name), std::to_string(n), Unit::bytes,
          1.0 * count * n * n * sizeof(T)},
         restore, result, solve);
  };
  using How = Arithmetic;
  time("lu", a, [&](How how) { batched_lu(a, order, status, how); });
  time("solve", b, [&](How how) { batched_solve(a, b, status, how); });
  time("inverse", u, [&](How how) { batched_inverse(a, u, status, how); });
  time("determinant", x, [&](How how) { batched_determinant(a, Kokkos::subview(x, ALL, 0), how); });
  time("cholesky", a, [&](How how) { batched_cholesky(a, status, how); });
  time("cholesky_solve", b, [&](How how) { batched_cholesky_solve(a, b, how); });
  time("triangular_solve", b, [&](How how) {
    batched_triangular_solve(a, b, status, Triangle::lower, Diagonal::stored, how);
  });
  time("qr", a, [&](How how) { batched_qr(a, x, how); });
  time("pivoted qr", a, [&](How how) { batched_qr(a, x, order, how); });
  time("apply_q", b, [&](How how) { batched_apply_q(a, x, b, how); });
  time("least_squares", x,
       [&](How how) { batched_least_squares(a, b, x, status, automatic, how); });
  time("pseudo_inverse", u, [&](How how) { batched_pseudo_inverse(a, u, status, automatic, how); });
  time("eigh", values, [&](How how) { batched_eigh(a, values, v, status, how); });
  time("svd", values, [&](How how) { batched_svd(a, values, u, v, status, how); });
  time("singular values", values, [&](How how) { batched_svd(a, values, status, how); });
  time("polar", v, [&](How how) { batched_polar(a, u, v, status, how); });

  if constexpr (std::is_same_v<T, double>) {
    const auto in_kernel = [&](const std::string& name, auto kernel) {
      kernel = {a, v, b, x, order, How::native};
      time("serial " + name, x, [&](How how) {
        kernel.how = how;
        Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, count), kernel);
      });
      time("team " + name, x, [&](How how) {
        kernel.how = how;
        Kokkos::parallel_for(Kokkos::TeamPolicy<Exec>(count, on_host ? 1 : 32), kernel);
      });
    };
    in_kernel("lu and lu_solve", InKernel<Call::solve>());
    in_kernel("least_squares", InKernel<Call::least_squares>());
    in_kernel("eigh", InKernel<Call::eigh>());
  }
}

template <class T>
void run_lines(Bench& bench, Index n, int axis) {
  using Field = Kokkos::View<T**, Kokkos::LayoutRight>;
  const Index count = (on_host ? 1 << 20 : 1 << 24) / n;
  const Kokkos::LayoutRight layout(axis == 0 ? n : count, axis == 0 ? count : n);
  const Field lower("lower", layout), diagonal("diagonal", layout), upper("upper", layout),
      b("b", layout);
  const Kokkos::View<T**> bands("bands", n, 5);
  const Kokkos::View<int*> status("status", count);
  fill(lower, uniform(-1.0, 1.0, 1));
  fill(diagonal, uniform(3.0, 4.0, 2));
  fill(upper, uniform(-1.0, 1.0, 3));
  fill(bands, 0.125);
  fill(Kokkos::subview(bands, ALL, 2), 1);
  const BandLu<T> lu = band_lu(bands, 2);
  const auto time = [&](const std::string& name, const auto& solve) {
    race(
        bench,
        {group_name<Exec, T>("reproducible " + name),
         std::to_string(n) + " axis " + std::to_string(axis), Unit::bytes,
         1.0 * b.size() * sizeof(T)},
        [&] { fill(b, 1); }, b, solve);
  };
  time("tridiagonal_solve", [&](Arithmetic how) {
    tridiagonal_solve(lower, diagonal, upper, b, along(axis), status, Ends::open, how);
  });
  time("band_solve", [&](Arithmetic how) { band_solve(lu, b, along(axis), how); });
}

template <class T>
void run_type(Bench& bench) {
  Draw draw(bench);
  for (int round = 0; round < 8; ++round) {
    run_matrices<T>(bench, round == 0 ? 3 : draw.side(4, 64));
    run_lines<T>(bench, draw.side(8, 4000), round % 2);
  }
}

const Suite suite("reproducible_solves", [](Bench& bench) {
  run_type<float>(bench);
  run_type<double>(bench);
  run_type<Kokkos::complex<double>>(bench);
});

}  // namespace
}  // namespace viewkit::bench
