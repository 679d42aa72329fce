// Pseudo-inverses at the shapes of moving least squares, against Kokkos Kernels' UTV factorisation
// and a solve that uses U^T in place of a right-hand side.
#include <viewkit/config.hpp>

#if VIEWKIT_WITH_KOKKOS_KERNELS
#include <KokkosBatched_ApplyPivot_Decl.hpp>
#include <KokkosBatched_Trsm_Decl.hpp>
#include <KokkosBatched_Trsm_TeamVector_Impl.hpp>
#include <KokkosBatched_UTV_Decl.hpp>

#include <viewkit/kernel_solve.hpp>
#include <viewkit/least_squares.hpp>

#include "systems.hpp"

namespace viewkit::bench {
namespace {

namespace peer = KokkosBatched;
using Exec = Kokkos::DefaultExecutionSpace;
using Member = Kokkos::TeamPolicy<Exec>::member_type;

template <class T>
struct Inversions {
  using Stack = Kokkos::View<T***, Kokkos::LayoutRight>;

  Stack as, xs, us, vs, identities;
  Kokkos::View<T**, Kokkos::LayoutRight> work;
  Kokkos::View<int**, Kokkos::LayoutRight> pivots;
};

enum class Way { pseudo_inverse, least_squares, utv };

template <Way way, class T>
struct Invert : Inversions<T> {
  KOKKOS_INLINE_FUNCTION void operator()(const Member& member) const {
    const int i = member.league_rank();
    const auto a = one_of(this->as, i), x = one_of(this->xs, i);
    if constexpr (way == Way::pseudo_inverse) {
      team::pseudo_inverse(member, a, x);
    } else if constexpr (way == Way::least_squares) {
      const auto b = one_of(this->identities, i);
      team::fill(member, b, 0);
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member, b.extent(0)),
                           [&](int k) { b(k, k) = 1; });
      member.team_barrier();
      team::least_squares(member, a, b, x);
    } else {  // For a full rank, where T is the upper triangle of A.
      const auto u = one_of(this->us, i), v = one_of(this->vs, i);
      const auto p = one_of(this->pivots, i);
      int rank = 0;
      peer::TeamVectorUTV<Member, peer::Algo::UTV::Unblocked>::invoke(member, a, p, u, v,
                                                                      one_of(this->work, i), rank);
      member.team_barrier();
      team::copy(member, x, transposed(u));
      peer::TeamVectorTrsm<Member, peer::Side::Left, peer::Uplo::Upper, peer::Trans::NoTranspose,
                           peer::Diag::NonUnit, peer::Algo::Trsm::Unblocked>::invoke(member, T(1),
                                                                                     a, x);
      member.team_barrier();
      peer::TeamVectorApplyPivot<Member, peer::Side::Left, peer::Direct::Backward>::invoke(member,
                                                                                           p, x);
    }
  }
};

template <class T>
void run_case(Bench& bench, Index m, Index n) {
  constexpr bool on_host = detail::runs_on_host<Exec>;
  const Index count = (on_host ? 1 << 21 : 1 << 27) / sizeof(T) / (m * n);
  const Case subject{group_name<Exec, T>("pseudo_inverse"),
                     std::to_string(m) + 'x' + std::to_string(n), Unit::bytes,
                     2.0 * count * m * n * sizeof(T)};
  if (!bench.wants(subject)) return;

  const Restorable<T> as(count, m, n, Storage::right), xs(count, n, m, Storage::right);
  using Stack = typename Inversions<T>::Stack;
  Inversions<T> all{Stack(as.work.data(), count, m, n),
                    Stack(xs.work.data(), count, n, m),
                    Stack("us", count, m, n),
                    Stack("vs", count, n, n),
                    Stack("identities", count, m, m),
                    {},
                    {}};
  all.work = decltype(all.work)("work", count, 3 * m);
  all.pivots = decltype(all.pivots)("pivots", count, n);

  Contender like{"", {}};
  like.prepare = [&] { as.restore(); };
  like.error = [&] { return inverse_error(last_of(xs.work), last_of(as.given)); };
  const auto by_teams = [&](const char* name, const auto& kernel) {
    std::vector<Contender> ways;
    like.name = name;
    for (const auto& [threads, lanes] : team_shapes()) {
      const Kokkos::TeamPolicy<Exec> policy(count, threads, lanes);
      like.run = [=] { Kokkos::parallel_for(policy, kernel); };
      ways.push_back(like);
    }
    return fastest_prepared(ways);
  };
  const Kokkos::View<int*> ranks("ranks", count);
  Contender batched = like;
  batched.name = "viewkit";
  batched.run = [&] { batched_pseudo_inverse(all.as, all.xs, ranks); };
  bench.race(Exec(), subject,
             {batched, by_teams("Kokkos Kernels", Invert<Way::utv, T>{all}),
              by_teams("team::pseudo_inverse", Invert<Way::pseudo_inverse, T>{all}),
              by_teams("team::least_squares", Invert<Way::least_squares, T>{all})});
}

const Suite suite("pseudo_inverse", [](Bench& bench) {
  constexpr Index shapes[][2] = {{16, 6},  {27, 10},  {39, 10},  {41, 15},
                                 {75, 20}, {127, 35}, {128, 35}, {129, 35}};
  for (const auto& [m, n] : shapes) {
    run_case<float>(bench, m, n);
    run_case<double>(bench, m, n);
  }
});

}  // namespace
}  // namespace viewkit::bench
#endif
