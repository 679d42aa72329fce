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
  using T = typename TraitsOf<C>::value_type;
  static_assert(std::is_same_v<ElementOf<ViewOf<A>>, T> && std::is_same_v<ElementOf<ViewOf<B>>, T>,
                "viewkit::serial::gemm, viewkit::team::gemm: C must be writable, and A and B must "
                "have its element type");
  static_assert(is_factor_for<T, Alpha> && is_factor_for<T, Beta>,
                "viewkit::serial::gemm, viewkit::team::gemm: alpha and beta must convert to the "
                "element type of C");
  return gemm_problem(alpha, gemm_operand(a), gemm_operand(b), beta, c);
}

/// Computes the entries of C in `height` rows from i on, `down` apart, and likewise in `width`
/// columns, as far as they exist. An `Integer` holds the distance between any two elements.
template <int height, int width, class Problem, class Integer>
KOKKOS_FORCEINLINE_FUNCTION void compute_entries(const Problem& problem, Integer i, Integer down,
                                                 Integer j, Integer across) {
  using T = typename Problem::Accumulator;
  const auto has_row = [&](int r) { return r == 0 || i + r * down < Integer(problem.m()); };
  const auto has_column = [&](int c) { return c == 0 || j + c * across < Integer(problem.n()); };
  const auto* a = problem.a.data + i * Integer(problem.a.row_stride);
  const auto* b = problem.b.data + j * Integer(problem.b.column_stride);

  // Past an edge the first row or column stands in, which keeps tests out of the loop.
  Integer rows[height], columns[width];
  VIEWKIT_UNROLL
  for (int r = 0; r < height; ++r)
    rows[r] = has_row(r) ? r * down * Integer(problem.a.row_stride) : 0;
  VIEWKIT_UNROLL
  for (int c = 0; c < width; ++c)
    columns[c] = has_column(c) ? c * across * Integer(problem.b.column_stride) : 0;

  RegisterTile<T, height, width> sums;
  // Loads in flight cost registers, which a team's threads have few of.
  [[maybe_unused]] constexpr int together = sizeof(Integer) == 8 || height * width == 1 ? 4
                                            : height * width > 4                        ? 1
                                                                                        : 2;
  VIEWKIT_UNROLL_BY(together)
  for (int p = 0; p < static_cast<int>(problem.k()); ++p) {
    sums.for_each([&](int r, int c, T& sum) {
      sum += conjugate_if(problem.conjugate_a, convert<T>(a[rows[r]])) *
             conjugate_if(problem.conjugate_b, convert<T>(b[columns[c]]));
    });
    a += problem.a.column_stride;
    b += problem.b.row_stride;
  }
  sums.for_each([&](int r, int c, T& sum) {
    const Integer place = (i + r * down) * Integer(problem.c.row_stride) +
                          (j + c * across) * Integer(problem.c.column_stride);
    if (has_row(r) && has_column(c)) problem.finish(problem.c.data[place], sum);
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
inline constexpr int tile_side = InKernelTuning::side_for(Adaptor<C>::static_extent(d));

template <int height, int width, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void compute_tiles(const Problem& problem) {
  for (Index i = 0; i < problem.m(); i += height) {
    for (Index j = 0; j < problem.n(); j += width)
      compute_entries<height, width, Problem, Index>(problem, i, 1, j, 1);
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

/// Whether 32 bits hold the number of entries, and the distances that compute_entries works out.
template <class Problem>
KOKKOS_FORCEINLINE_FUNCTION bool is_compact(const Problem& p) {
  const Index down = p.a.row_stride | p.c.row_stride | p.n();
  const Index across = p.b.column_stride | p.c.column_stride | 1;
  return (p.m() * down | p.n() * across) <= INT_MAX;
}

/// For a compact problem. Neighbouring lanes take neighbouring columns.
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
  if (!is_one_chain(given) || (VIEWKIT_ON_DEVICE && !is_compact(given))) {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, given.m() * given.n()), [&](Index entry) {
      compute_any(given.part(entry / given.n(), entry % given.n(), 0, 1, 1, given.k()));
    });
  } else if constexpr (VIEWKIT_ON_DEVICE) {
    // The largest tiles that leave few lanes idle.
    const Problem problem = given.with_row_major_c();
    const int entries = static_cast<int>(problem.m()) * static_cast<int>(problem.n());
    const int lanes = team.team_size() * vector_length();
    constexpr int wide = sizeof(typename Problem::Accumulator) > 4 ? 2 : 4;
    if (entries > 2 * wide * lanes && lesser(problem.m(), problem.n()) > 2) {
      share_tiles<4, wide>(team, problem);
    } else if (entries > lanes) {
      share_tiles<2, 2>(team, problem);
    } else {
      share_tiles<1, 1>(team, problem);
    }
  } else {
    share_rows(team, given, [](const Problem& band) { serial_gemm<C>(band); });
  }
  team.team_barrier();
}

}  // namespace viewkit::detail
