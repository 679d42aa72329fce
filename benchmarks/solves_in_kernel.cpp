// The serial:: and team:: solves against the fastest of Kokkos Kernels' variants. That has no dense
// Cholesky, and its team's LU does not pivot.
#include <viewkit/config.hpp>

#if VIEWKIT_WITH_KOKKOS_KERNELS
#include <KokkosBatched_ApplyPivot_Decl.hpp>
#include <KokkosBatched_LU_Decl.hpp>
#include <KokkosBatched_LU_Team_Impl.hpp>
#include <KokkosBatched_SolveUTV_Decl.hpp>
#include <KokkosBatched_Trsv_Decl.hpp>
#include <KokkosBatched_Trsv_Serial_Impl.hpp>
#include <KokkosBatched_Trsv_TeamVector_Impl.hpp>
#include <KokkosBatched_Trsv_Team_Impl.hpp>
#include <KokkosBatched_UTV_Decl.hpp>
#if __has_include(<KokkosBatched_Getrs.hpp>)
#include <KokkosBatched_Getrf.hpp>
#include <KokkosBatched_Getrs.hpp>
#define VIEWKIT_PEER_PIVOTS
#endif

#include <viewkit/kernel_solve.hpp>
#include <viewkit/lu.hpp>

#include "systems.hpp"

namespace viewkit::bench {
namespace {

namespace peer = KokkosBatched;
using Exec = Kokkos::DefaultExecutionSpace;
using Member = Kokkos::TeamPolicy<Exec>::member_type;
constexpr bool on_host = detail::runs_on_host<Exec>;

enum class Call { lu, lu_solve, triangular_solve, least_squares };
enum class Variant { viewkit, unblocked, blocked, with_vectors };

/// Threads have their problems in the space's own layout, and teams in LayoutRight.
template <class T, bool by_teams>
struct Problems {
  using Layout = std::conditional_t<by_teams, Kokkos::LayoutRight, Exec::array_layout>;

  Kokkos::View<T***, Layout> as, us, vs;
  Kokkos::View<T**, Layout> bs, xs, work;
  Kokkos::View<int**, Layout> pivots;
  Kokkos::View<int**, Layout> steps;  ///< From each row to its pivot, as the peer's team has them.
};

template <Call call, Variant variant, class T, bool by_teams>
struct Solve : Problems<T, by_teams> {
  template <class Algorithms>
  using Chosen = std::conditional_t<variant == Variant::blocked, typename Algorithms::Blocked,
                                    typename Algorithms::Unblocked>;
  using Lower = peer::Uplo::Lower;
  using Plain = peer::Trans::NoTranspose;
  using Stored = peer::Diag::NonUnit;
  using Trsv = Chosen<peer::Algo::Trsv>;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const {
    const auto a = one_of(this->as, i);
    [[maybe_unused]] const auto b = one_of(this->bs, i);
    [[maybe_unused]] const auto p = one_of(this->pivots, i);
    if constexpr (variant == Variant::viewkit) {
      if constexpr (call == Call::lu) serial::lu(a, p);
      if constexpr (call == Call::lu_solve) serial::lu_solve(a, p, b);
      if constexpr (call == Call::triangular_solve) serial::triangular_solve(a, b, Triangle::lower);
    } else if constexpr (call == Call::triangular_solve) {
      peer::SerialTrsv<Lower, Plain, Stored, Trsv>::invoke(T(1), a, b);
    } else {
#ifdef VIEWKIT_PEER_PIVOTS
      if constexpr (call == Call::lu) peer::SerialGetrf<peer::Algo::Getrf::Unblocked>::invoke(a, p);
      if constexpr (call == Call::lu_solve)
        peer::SerialGetrs<Plain, peer::Algo::Getrs::Unblocked>::invoke(a, p, b);
#endif
    }
  }

  KOKKOS_INLINE_FUNCTION void operator()(const Member& member) const {
    const int i = member.league_rank();
    const auto a = one_of(this->as, i);
    [[maybe_unused]] const auto b = one_of(this->bs, i), x = one_of(this->xs, i);
    [[maybe_unused]] const auto p = one_of(this->pivots, i);
    if constexpr (variant == Variant::viewkit) {
      if constexpr (call == Call::lu) team::lu(member, a, p);
      if constexpr (call == Call::lu_solve) team::lu_solve(member, a, p, b);
      if constexpr (call == Call::triangular_solve)
        team::triangular_solve(member, a, b, Triangle::lower);
      if constexpr (call == Call::least_squares) team::least_squares(member, a, b, x);
    } else if constexpr (call == Call::lu) {
      peer::TeamLU<Member, Chosen<peer::Algo::LU>>::invoke(member, a);
    } else if constexpr (call == Call::lu_solve) {
      using Unit = peer::Diag::Unit;
      using Upper = peer::Uplo::Upper;
      peer::TeamVectorApplyPivot<Member, peer::Side::Left, peer::Direct::Forward>::invoke(
          member, one_of(this->steps, i), b);
      member.team_barrier();
      peer::TeamVectorTrsv<Member, Lower, Plain, Unit, Trsv>::invoke(member, T(1), a, b);
      member.team_barrier();
      peer::TeamVectorTrsv<Member, Upper, Plain, Stored, Trsv>::invoke(member, T(1), a, b);
    } else if constexpr (call == Call::least_squares) {
      using Utv = peer::Algo::UTV::Unblocked;
      const auto u = one_of(this->us, i), v = one_of(this->vs, i);
      const auto w = one_of(this->work, i);
      int rank = 0;
      peer::TeamVectorUTV<Member, Utv>::invoke(member, a, p, u, v, w, rank);
      member.team_barrier();
      peer::TeamVectorSolveUTV<Member, Utv>::invoke(member, rank, u, a, v, p, x, b, w);
    } else if constexpr (variant == Variant::with_vectors) {
      peer::TeamVectorTrsv<Member, Lower, Plain, Stored, Trsv>::invoke(member, T(1), a, b);
    } else {
      peer::TeamTrsv<Member, Lower, Plain, Stored, Trsv>::invoke(member, T(1), a, b);
    }
  }
};

/// The fastest of `like` with any of the variants, in any shape of team that it can use.
template <Call call, Variant... variants, class T, bool by_teams>
Contender best_way(Contender like, const Problems<T, by_teams>& problems) {
  std::vector<Contender> ways;
  const int count = problems.as.extent_int(0);
  const auto add = [&](const auto& kernel, [[maybe_unused]] bool has_lanes) {
    if constexpr (by_teams) {
      for (const auto& [threads, lanes] : team_shapes()) {
        const Kokkos::TeamPolicy<Exec> policy(count, threads, lanes);
        like.run = [=] { Kokkos::parallel_for(policy, kernel); };
        if (has_lanes || lanes == 1) ways.push_back(like);
      }
    } else {
      like.run = [=] { Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, count), kernel); };
      ways.push_back(like);
    }
  };
  (add(Solve<call, variants, T, by_teams>{problems},
       variants == Variant::viewkit || variants == Variant::with_vectors),
   ...);
  return fastest_prepared(ways);
}

template <class T, bool by_teams, Call call, Variant... peers>
void run_case(Bench& bench, const std::string& topic, Index n) {
  const Index least = on_host ? 16 : by_teams ? 1 << 11 : 1 << 13;
  const Index count = std::max<Index>(least, (on_host ? 1 << 20 : 1 << 25) / sizeof(T) / (n * n));
  const Case subject{group_name<Exec, T>((by_teams ? "team::" : "serial::") + topic),
                     std::to_string(n), Unit::bytes, 1.0 * count * n * n * sizeof(T)};
  if (!bench.wants(subject)) return;

  const Storage storage = by_teams || on_host ? Storage::right : Storage::left;
  const Restorable<T> as(count, n, n, storage, call == Call::triangular_solve);
  const Restorable<T> bs(count, n, 1, storage), xs(count, n, 1, storage);
  Problems<T, by_teams> p;
  using Stack = decltype(p.as);
  using Vectors = decltype(p.bs);
  const Index peer_side = call == Call::least_squares ? n : 0;
  p = {Stack(as.work.data(), count, n, n),       Stack("us", count, peer_side, peer_side),
       Stack("vs", count, peer_side, peer_side), Vectors(bs.work.data(), count, n),
       Vectors(xs.work.data(), count, n),        Vectors("work", count, 3 * peer_side),
       decltype(p.pivots)("pivots", count, n),   decltype(p.pivots)("steps", count, n)};
  if (call == Call::lu_solve) {
    batched_lu(p.as, p.pivots, Kokkos::View<int*>("status", count));
    const auto steps = Kokkos::create_mirror(p.steps);
    Kokkos::deep_copy(steps, p.pivots);
    for (Index e = 0; e < count * n; ++e) steps(e / n, e % n) -= e % n;
    Kokkos::deep_copy(p.steps, steps);
  }

  Contender like{"viewkit", {}};
  like.prepare = [&] {
    if (call == Call::lu || call == Call::least_squares) as.restore();
    bs.restore();
  };
  like.error = [&] {
    const auto entry = [](int i, int j, double x) {
      return call == Call::triangular_solve && j > i ? 0 : x;
    };
    return residual(last_of(as.given, entry),
                    last_of(call == Call::least_squares ? xs.work : bs.work), last_of(bs.given));
  };
  if (call == Call::lu) like.error = {};
  const Contender own = best_way<call, Variant::viewkit>(like, p);
  like.name = "Kokkos Kernels";
  bench.race(Exec(), subject, {own, best_way<call, peers...>(like, p)});
}

template <class T>
void run_type(Bench& bench) {
  constexpr Variant unblocked = Variant::unblocked, blocked = Variant::blocked;
  constexpr Variant with_vectors = Variant::with_vectors;
  Draw draw(bench);
  std::vector<Index> sides = {32, 64, 128};
  while (sides.size() < 15) sides.push_back(draw.side(3, 128));
  for (const Index n : sides) {
#ifdef VIEWKIT_PEER_PIVOTS
    run_case<T, false, Call::lu, unblocked>(bench, "lu", n);
    run_case<T, false, Call::lu_solve, unblocked>(bench, "lu_solve", n);
#endif
    run_case<T, false, Call::triangular_solve, unblocked, blocked>(bench, "triangular_solve", n);
    run_case<T, true, Call::lu, unblocked, blocked>(bench, "lu", n);
    run_case<T, true, Call::lu_solve, with_vectors>(bench, "lu_solve", n);
    run_case<T, true, Call::triangular_solve, unblocked, blocked, with_vectors>(
        bench, "triangular_solve", n);
    run_case<T, true, Call::least_squares, with_vectors>(bench, "least_squares", n);
  }
}

const Suite suite("solves_in_kernel", [](Bench& bench) {
  run_type<float>(bench);
  run_type<double>(bench);
});

}  // namespace
}  // namespace viewkit::bench
#endif
