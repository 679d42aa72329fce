// serial:: and team:: gemm and gemv against the fastest of Kokkos Kernels' variants.
#include <viewkit/config.hpp>

#if VIEWKIT_WITH_KOKKOS_KERNELS
#include <viewkit/gemv.hpp>
#include <viewkit/kernel_gemm.hpp>

#include "kernels_in_kernel.hpp"
#include "products.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Member = Kokkos::TeamPolicy<Exec>::member_type;
constexpr bool on_host = detail::runs_on_host<Exec>;

enum class Variant { viewkit, unblocked, blocked, with_vectors };

/// Problem i goes to a thread or a team. For a gemv, `Bs` and `Cs` have rank 2.
template <Variant variant, class As, class Bs, class Cs>
struct Multiply {
  using T = typename Cs::value_type;
  using Gemm = typename Algorithms<variant == Variant::blocked>::Gemm;
  using Gemv = typename Algorithms<variant == Variant::blocked>::Gemv;
  static constexpr bool is_gemv = detail::rank_of<Cs> == 2;

  As as;
  Bs bs;
  Cs cs;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const {
    const auto a = one_of(as, i);
    const auto b = one_of(bs, i);
    const auto c = one_of(cs, i);
    if constexpr (variant == Variant::viewkit && is_gemv) {
      serial::gemv(1, a, b, 0, c);
    } else if constexpr (variant == Variant::viewkit) {
      serial::gemm(1, a, b, 0, c);
    } else if constexpr (is_gemv) {
      KokkosGemv::SerialGemv<Plain, Gemv>::invoke(T(1), a, b, T(0), c);
    } else {
      KokkosBatched::SerialGemm<Plain, Plain, Gemm>::invoke(T(1), a, b, T(0), c);
    }
  }

  KOKKOS_INLINE_FUNCTION void operator()(const Member& member) const {
    const auto a = one_of(as, member.league_rank());
    const auto b = one_of(bs, member.league_rank());
    const auto c = one_of(cs, member.league_rank());
    if constexpr (variant == Variant::viewkit && is_gemv) {
      team::gemv(member, 1, a, b, 0, c);
    } else if constexpr (variant == Variant::viewkit) {
      team::gemm(member, 1, a, b, 0, c);
    } else if constexpr (variant == Variant::with_vectors && is_gemv) {
      KokkosGemv::TeamVectorGemv<Member, Plain, Gemv>::invoke(member, T(1), a, b, T(0), c);
    } else if constexpr (variant == Variant::with_vectors) {
      KokkosBatched::TeamVectorGemm<Member, Plain, Plain, Gemm>::invoke(member, T(1), a, b, T(0),
                                                                        c);
    } else if constexpr (is_gemv) {
      KokkosGemv::TeamGemv<Member, Plain, Gemv>::invoke(member, T(1), a, b, T(0), c);
    } else {
      KokkosBatched::TeamGemm<Member, Plain, Plain, Gemm>::invoke(member, T(1), a, b, T(0), c);
    }
  }
};

/// Adds a run for each shape of team that the variant can use.
template <bool by_teams, Variant variant, class As, class Bs, class Cs>
void add_runs(Runs& runs, const As& as, const Bs& bs, const Cs& cs) {
  const Multiply<variant, As, Bs, Cs> kernel{as, bs, cs};
  const int count = cs.extent_int(0);
  if constexpr (by_teams) {
    using Shapes = std::vector<std::pair<int, int>>;
    for (const auto& [threads, lanes] :
         on_host ? Shapes{{1, 1}} : Shapes{{32, 1}, {128, 1}, {8, 4}, {4, 8}, {16, 8}, {4, 32}}) {
      if (lanes > 1 && (variant == Variant::unblocked || variant == Variant::blocked)) continue;
      const Kokkos::TeamPolicy<Exec> policy(count, threads, lanes);
      runs.emplace_back([=] { Kokkos::parallel_for(policy, kernel); });
    }
  } else {
    runs.emplace_back([=] { Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, count), kernel); });
  }
}

/// Threads have their problems in the space's own layout, and teams in LayoutRight.
template <bool by_teams, class Data>
using Stack =
    Kokkos::View<Data, std::conditional_t<by_teams, Kokkos::LayoutRight, Exec::array_layout>>;

template <bool by_teams, class MatrixData, class OtherData>
void run_case(Bench& bench, const std::string& topic, const Product& product) {
  using As = Stack<by_teams, MatrixData>;
  using Others = Stack<by_teams, OtherData>;
  using T = typename As::value_type;
  const Index m = product.m, n = product.n, k = product.k;
  // On a GPU, at least enough problems to give every multiprocessor threads.
  const Index count =
      std::max<Index>(on_host    ? 16
                      : by_teams ? 1 << 11
                                 : 1 << 14,
                      (on_host ? 1 << 20 : 1 << 26) / sizeof(T) / product.entries());
  const Case subject{group_name<Exec, T>((by_teams ? "team::" : "serial::") + topic),
                     product.sides(), Unit::flops, product.flops() * count};
  if (!bench.wants(subject)) return;

  const auto stack = [&](auto view, Index rows, Index columns) {
    using View = decltype(view);
    view = View("stack",
                typename View::array_layout(
                    count, rows, detail::rank_of<View> == 2 ? KOKKOS_INVALID_INDEX : columns));
    fill(view, uniform(-1.0, 1.0, rows));
    return view;
  };
  const As as = stack(As(), m, k);
  const Others bs = stack(Others(), k, n), cs = stack(Others(), m, n);
  const auto first = [](const auto& view) {
    const detail::Shape shape = detail::shape_of(view);
    return detail::Matrix<T>{view.data(), shape.extents[1], shape.rank == 2 ? 1 : shape.extents[2],
                             shape.strides[1], shape.strides[2]};
  };
  const detail::GemmProblem<T> sample{1, first(as).template as<const T>(),
                                      first(bs).template as<const T>(), 0, first(cs)};

  Runs own, peers;
  add_runs<by_teams, Variant::viewkit>(own, as, bs, cs);
  add_runs<by_teams, Variant::unblocked>(peers, as, bs, cs);
  add_runs<by_teams, Variant::blocked>(peers, as, bs, cs);
  if constexpr (by_teams) add_runs<by_teams, Variant::with_vectors>(peers, as, bs, cs);
  bench.race(Exec(), subject,
             {checked<Exec>({"viewkit", fastest<Exec>(own)}, sample, cs),
              checked<Exec>({"Kokkos Kernels", fastest<Exec>(peers)}, sample, cs)});
}

template <class T, bool by_teams>
void run_cases(Bench& bench) {
  Draw draw(bench);
  for (int count = 0; count < 20; ++count) {
    const Product product = draw.product(3, 128);
    run_case<by_teams, T***, T***>(bench, "gemm", product);
    run_case<by_teams, T***, T**>(bench, "gemv", {product.m, 1, product.k});
  }
}

const Suite suite("in_kernel", [](Bench& bench) {
  run_cases<float, false>(bench);
  run_cases<float, true>(bench);
  run_cases<double, false>(bench);
  run_cases<double, true>(bench);
});

}  // namespace
}  // namespace viewkit::bench
#endif
