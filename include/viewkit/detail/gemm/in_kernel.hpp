// Products inside a kernel: what serial::gemm and team::gemm share.
#pragma once

#include <climits>

#include <viewkit/detail/backend/intrinsics.hpp>
#include <viewkit/detail/gemm/cpu_plan.hpp>
#include <viewkit/detail/gemm/operand.hpp>
#include <viewkit/detail/gemm/register_tile.hpp>
#include <viewkit/detail/gemm/tuning.hpp>

namespace viewkit::detail {

template <class Alpha, class A, class B, class Beta, class C>
KOKKOS_FORCEINLINE_FUNCTION auto kernel_gemm_problem(const Alpha& alpha, const A& a, const B& b,
                                                     const Beta& beta, const C& c) {
  static_assert(
      is_view_of_rank<ViewOf<A>, 2> && is_view_of_rank<ViewOf<B>, 2> && is_view_of_rank<C, 2>,
      "viewkit::serial::gemm, viewkit::team::gemm: A, B and C must be Views of rank 2");
  using T = typename C::value_type;
  static_assert(std::is_same_v<ElementOf<ViewOf<A>>, T> && std::is_same_v<ElementOf<ViewOf<B>>, T>,
                "viewkit::serial::gemm, viewkit::team::gemm: C must be writable, and A and B must "
                "have its element type");
  static_assert(is_factor_for<T, Alpha> && is_factor_for<T, Beta>,
                "viewkit::serial::gemm, viewkit::team::gemm: alpha and beta must convert to the "
                "element type of C");
  return gemm_problem(alpha, gemm_operand(a), gemm_operand(b), beta, c);
}

/// Computes the entries of C in `height` rows from i on, `down` apart, and likewise in `width`
/// columns, as far as they exist.
template <int height, int width, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void compute_entries(const Problem& problem, Index i, Index down,
                                                 Index j, Index across) {
  using T = typename Problem::Accumulator;
  // Past an edge the first row or column stands in, which keeps tests out of the loop.
  const typename Problem::Operand *rows[height], *columns[width];
  VIEWKIT_UNROLL
  for (int r = 0; r < height; ++r)
    rows[r] = &problem.a(i + r * down < problem.m() ? i + r * down : i, 0);
  VIEWKIT_UNROLL
  for (int c = 0; c < width; ++c)
    columns[c] = &problem.b(0, j + c * across < problem.n() ? j + c * across : j);

  RegisterTile<T, height, width> sums;
  for (int p = 0; p < static_cast<int>(problem.k()); ++p) {
    sums.for_each([&](int r, int c, T& sum) {
      sum += conjugate_if(problem.conjugate_a, convert<T>(rows[r][p * problem.a.column_stride])) *
             conjugate_if(problem.conjugate_b, convert<T>(columns[c][p * problem.b.row_stride]));
    });
  }
  sums.for_each([&](int r, int c, T& sum) {
    if (i + r * down < problem.m() && j + c * across < problem.n())
      problem.store(i + r * down, j + c * across, sum);
  });
}

/// Whether each entry is one sum, of at least one term and at most `most`.
template <class Problem>
KOKKOS_FORCEINLINE_FUNCTION bool is_one_chain(const Problem& problem, Index most = longest_chain) {
  return problem.k() > 0 && problem.k() <= most &&
         !(problem.alpha == typename Problem::Accumulator(0));
}

/// On a host, hands a product that is worth the call to the library's microkernels.
template <class Problem>
KOKKOS_FORCEINLINE_FUNCTION bool ran_on_microkernels([[maybe_unused]] const Problem& problem) {
#if !VIEWKIT_ON_DEVICE
  using T = typename Problem::Operand;
  if constexpr (is_blas_type<T> && std::is_same_v<T, typename Problem::Result>) {
    const Index least =
        problem.n() == 1 ? InKernelTuning::least_gemv_call_terms : InKernelTuning::least_call_terms;
    if (problem.m() * problem.n() * problem.k() >= least) {
      cpu::multiply_upright(Problem(problem));  // Only this copy need be in memory.
      return true;
    }
  }
#endif
  return false;
}

/// The side of a thread's tile along dimension d of a C: one that divides a static extent.
template <class C, int d>
inline constexpr int tile_side = InKernelTuning::side_for(C::static_extent(d));

template <int height, int width, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void compute_tiles(const Problem& problem) {
  for (Index i = 0; i < problem.m(); i += height) {
    for (Index j = 0; j < problem.n(); j += width)
      compute_entries<height, width>(problem, i, 1, j, 1);
  }
}

/// For the rare cases, which stand apart so that a compiler keeps the constants of the usual one.
template <class Problem>
KOKKOS_INLINE_FUNCTION void compute_any(const Problem& given) {
  const Problem problem = given.without_void_product();
  if (problem.changes_nothing()) return;
  for (Index p = 0; p == 0 || p < problem.k(); p += longest_chain)
    compute_tiles<1, 1>(problem.terms(p, longest_chain));
}

template <class C, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void serial_gemm(const Problem& problem) {
  if (!is_one_chain(problem)) return compute_any(Problem(problem));
  if (ran_on_microkernels(problem)) return;
  if constexpr (tile_side<C, 1> == 4) {
    const auto padded = [&](Index side) {
      return round_up(problem.m(), side) * round_up(problem.n(), side);
    };
    if (4 * padded(3) < 3 * padded(4)) return compute_tiles<3, 3>(problem);
  }
  compute_tiles<tile_side<C, 0>, tile_side<C, 1>>(problem);
}

/// For fewer than 2^31 entries. Neighbouring lanes take neighbouring columns.
template <int height, int width, class Member, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void share_tiles(const Member& team, const Problem& problem) {
  const auto down = static_cast<unsigned>(problem.m() + height - 1) / height;
  const auto across = static_cast<unsigned>(problem.n() + width - 1) / width;
  Kokkos::parallel_for(
      Kokkos::TeamVectorRange(team, static_cast<int>(down * across)), [&](unsigned tile) {
        compute_entries<height, width>(problem, tile / across, down, tile % across, across);
      });
}

/// Each thread computes a band of rows.
template <class Member, class Problem, class Compute>
KOKKOS_FORCEINLINE_FUNCTION void share_rows(const Member& team, const Problem& problem,
                                            const Compute& compute) {
  const Index threads = team.team_size();
  const Index rows = threads == 1 ? problem.m() : divide_up(problem.m(), threads);
  const Index first = rows * team.team_rank();
  if (first >= problem.m()) return;
  Kokkos::single(Kokkos::PerThread(team),
                 [&] { compute(problem.part(first, 0, 0, rows, problem.n(), problem.k())); });
}

template <class C, class Member, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void team_gemm(const Member& team, const Problem& given) {
  const Index entries = given.m() * given.n();
  if (!is_one_chain(given) || entries > INT_MAX) {
    share_rows(team, given, [](const Problem& band) { compute_any(band); });
  } else if constexpr (VIEWKIT_ON_DEVICE) {
    // The largest tiles that leave few lanes idle.
    const Problem problem = given.with_row_major_c();
    const Index lanes = team.team_size() * vector_length();
    entries > 6 * lanes ? share_tiles<4, 4>(team, problem)
    : entries > lanes   ? share_tiles<2, 2>(team, problem)
                        : share_tiles<1, 1>(team, problem);
  } else {
    share_rows(team, given, [](const Problem& band) { serial_gemm<C>(band); });
  }
  team.team_barrier();
}

}  // namespace viewkit::detail
