// Every serial:: and team:: function on square problems in memory: at drawn sides, and on Views
// with the static sides of the CMake option VIEWKIT_BENCH_SIDES.
#include "every_call.hpp"

#include "systems.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Member = Kokkos::TeamPolicy<Exec>::member_type;
constexpr bool on_host = detail::runs_on_host<Exec>;

/// A `side` of 0 is known only at run time. Threads have their problems in the space's own layout,
/// and teams in LayoutRight.
template <class T, int side, bool by_teams>
struct Stacks {
  using Layout = std::conditional_t<by_teams, Kokkos::LayoutRight, Exec::array_layout>;
  static constexpr int fixed = std::max(side, 1);
  template <class Drawn, class Static>
  using View = Kokkos::View<std::conditional_t<side == 0, Drawn, Static>, Layout>;
  using Matrices = View<T***, T* [fixed][fixed]>;
  using Vectors = View<T**, T* [fixed]>;
  using Bands = View<T***, T* [3][fixed]>;
  using Pivots = View<int**, int* [fixed]>;
  using Problems = Problem<Matrices, Vectors, Bands, Pivots>;

  /// With its determinants in range, and its matrices only if they are needed.
  static Problems draw(Index count, Index n, bool has_matrices) {
    const Layout square(has_matrices ? count : 1, n, n), line(count, n);
    const Problems p{Matrices("a", square), Matrices("b", square),
                     Matrices("c", square), Vectors("x", line),
                     Vectors("y", line),    Bands("bands", Layout(count, 3, n)),
                     Pivots("pivots", line)};
    int seed = 0;
    for (const Matrices& matrices : std::array{p.a, p.b, p.c}) {
      fill(matrices, uniform(-1.0, 1.0, ++seed));
      Kokkos::parallel_for(detail::Range<Exec>(0, matrices.extent(0) * n),
                           MakeDefinite<T>{matrices});
      scale(T(1) / n, matrices);
    }
    for (const Vectors& vectors : std::array{p.x, p.y}) fill(vectors, uniform(-1.0, 1.0, ++seed));
    fill(p.bands, uniform(-1.0, 1.0, ++seed));
    fill(Kokkos::subview(p.bands, Kokkos::ALL, 1, Kokkos::ALL), uniform(2.0, 3.0, ++seed));
    return p;
  }
};

template <class Call, bool is_own, class T, int side, bool by_teams>
struct Kernel {
  typename Stacks<T, side, by_teams>::Problems all;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const { call(Thread(), i); }
  KOKKOS_INLINE_FUNCTION void operator()(const Member& member) const {
    call(member, member.league_rank());
  }

  template <class Who>
  KOKKOS_FORCEINLINE_FUNCTION void call(const Who& who, int i) const {
    const int m = Call::order > 1 ? i : 0, n = side > 0 ? side : all.x.extent_int(1);
    const Problem<decltype(one_of(all.a, m)), decltype(one_of(all.x, i)),
                  decltype(one_of(all.bands, i)), decltype(one_of(all.pivots, i))>
        p{one_of(all.a, m), one_of(all.b, m),     one_of(all.c, m),     one_of(all.x, i),
          one_of(all.y, i), one_of(all.bands, i), one_of(all.pivots, i)};
    if constexpr (is_own) {
      Call::template own<T>(who, p, n);
    } else {
      Call::template loops<T>(who, p, n);
    }
  }

  /// One for each shape of team.
  Runs runs() const {
    const int count = all.x.extent_int(0);
    Runs found;
    if constexpr (by_teams) {
      for (const auto& [threads, lanes] : team_shapes()) {
        found.emplace_back([*this, policy = Kokkos::TeamPolicy<Exec>(count, threads, lanes)] {
          Kokkos::parallel_for(policy, *this);
        });
      }
    } else {
      found.emplace_back(
          [*this, count] { Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, count), *this); });
    }
    return found;
  }
};

/// An error is how far the results are from the peer's.
template <class Problems>
void race(Bench& bench, const Case& subject, const Problems& given, const Problems& p,
          const Runs& own, const char* peer_name, const Runs& peer) {
  const auto restore = [&] {
    Kokkos::deep_copy(Exec(), p.a, given.a);
    Kokkos::deep_copy(Exec(), p.c, given.c);
    Kokkos::deep_copy(Exec(), p.x, given.x);
    Kokkos::deep_copy(Exec(), p.y, given.y);
    Kokkos::deep_copy(Exec(), p.bands, given.bands);
  };
  const auto best = [&](const char* name, const Runs& runs) {
    std::vector<Contender> ways;
    for (const auto& run : runs) ways.push_back({name, run, {}, 0, restore});
    return fastest_prepared(ways);
  };
  restore();
  peer[0]();
  const decltype(p.c) c("c", p.c.layout());
  const decltype(p.y) y("y", p.y.layout());
  Kokkos::deep_copy(c, p.c);
  Kokkos::deep_copy(y, p.y);
  const auto distance = [](const auto& expected, const auto& found) {
    axpby(-1, expected, 1, found);
    return static_cast<double>(norm(found) / norm(expected));
  };
  Contender ours = best("viewkit", own);
  ours.error = [&] { return distance(c, p.c) + distance(y, p.y); };
  bench.race(Exec(), subject, {ours, best(peer_name, peer)});
}

template <class Call, class T, int side, bool by_teams>
void run_case(Bench& bench, Index n) {
  // One thread of a GPU would take seconds for a larger factorisation.
  if (!on_host && !by_teams && !Call::has_loops && n > 48) return;
  const Index least = on_host ? 8 : by_teams ? 1 << 10 : 1 << 12;
  const Index entries = Call::order > 1 ? n * n : n;
  const Index count = std::max(least, Index{on_host ? 1 << 15 : 1 << 22} / entries);
  const Case subject{group_name<Exec, T>(std::string("every ") + (by_teams ? "team" : "serial") +
                                         (side > 0 ? " static " : " drawn ") + Call::name),
                     std::to_string(n), Unit::bytes, 1.0 * count * entries * sizeof(T)};
  if (!bench.wants(subject)) return;

  const auto given = Stacks<T, side, by_teams>::draw(count, n, Call::order > 1);
  const auto p = Stacks<T, side, by_teams>::draw(count, n, Call::order > 1);
  const Runs own = Kernel<Call, true, T, side, by_teams>{p}.runs();
  if constexpr (Call::has_loops) {
    race(bench, subject, given, p, own, "plain loops",
         Kernel<Call, false, T, side, by_teams>{p}.runs());
  } else {
    const Kokkos::View<int*> status("status", count);
    race(bench, subject, given, p, own, "the batched call", {[&] { Call::batched(p, status); }});
  }
}

template <int side, class... Calls>
void run_calls(Bench& bench, Index n) {
  (run_case<Calls, float, side, false>(bench, n), ...);
  (run_case<Calls, float, side, true>(bench, n), ...);
  (run_case<Calls, double, side, false>(bench, n), ...);
  (run_case<Calls, double, side, true>(bench, n), ...);
}

template <int side>
void run_side(Bench& bench, Index n) {
  using namespace every;
  run_calls<side, Copy, Fill, Scale, Axpy, Dot, TwoNorm, Range, Gemv, Gemm, Apply, Triangular,
            Cholesky, Tridiagonal, Lu, Inverse, Determinant, Qr, LeastSquares, PseudoInverse, Eigh,
            Svd, Polar>(bench, n);
}

template <int... sides>
void run_sides(Bench& bench) {
  (run_side<sides>(bench, sides), ...);
  Draw draw(bench);
  for (int round = 0; round < 6; ++round) run_side<0>(bench, round == 0 ? 128 : draw.side(3, 127));
}

const Suite suite("every_call", run_sides<VIEWKIT_BENCH_SIDES>);

}  // namespace
}  // namespace viewkit::bench
