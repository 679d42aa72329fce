// serial::gemm and team::gemm: how a crew shares out a product.
#pragma once

#include <climits>

#include <viewkit/detail/backend/in_kernel.hpp>
#include <viewkit/detail/gemm/one_thread.hpp>
#include <viewkit/detail/gemm/operand.hpp>

#define VIEWKIT_ASSERT_KERNEL_PRODUCT(function, inputs, output, A, B, C)                 \
  static_assert(is_writable<C> && std::is_same_v<ElementOf<ViewOf<A>>, ElementOf<C>> &&  \
                    std::is_same_v<ElementOf<ViewOf<B>>, ElementOf<C>>,                  \
                function ": " output " must be writable, and " inputs                    \
                         " must have its element type");                                 \
  static_assert(is_factor_for<ElementOf<C>, Alpha> && is_factor_for<ElementOf<C>, Beta>, \
                function ": alpha and beta must convert to the element type of " output)

namespace viewkit::detail {

/// The side of a thread's tile along dimension d of a C: one that divides a static extent.
template <class C, int d>
inline constexpr int tile_side = InKernelTuning::side_for(fixed_extent<C, d>);

/// Whether each entry is one sum, of at least one term.
template <class Problem>
KOKKOS_FORCEINLINE_FUNCTION bool is_one_chain(const Problem& problem) {
  return problem.k() > 0 && problem.k() <= longest_chain &&
         !(problem.alpha == typename Problem::Accumulator(0));
}

/// Whether 32 bits hold the number of entries, and the distances that compute_entries works out.
template <class Problem>
KOKKOS_FORCEINLINE_FUNCTION bool is_compact(const Problem& p) {
  const Index down = p.a.row_stride | p.c.row_stride | p.n();
  const Index across = p.b.column_stride | p.c.column_stride | 1;
  return (p.m() * down | p.n() * across) <= INT_MAX;
}

/// For a compact problem. Neighbouring lanes take neighbouring columns.
template <int height, int width, class Crew, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void share_tiles(const Crew& crew, const Problem& problem) {
  const auto down = static_cast<unsigned>(problem.m() + height - 1) / height;
  const auto across = static_cast<unsigned>(problem.n() + width - 1) / width;
  crew.for_each(static_cast<int>(down * across), [&](unsigned tile) {
    compute_entries<height, width>(problem, tile / across, down, tile % across, across);
  });
}

/// Each thread of a host's team computes a band of rows.
template <int height, int width, class Crew, class Problem>
KOKKOS_INLINE_FUNCTION void share_rows(const Crew& crew, const Problem& problem) {
  const Index rows = divide_up(problem.m(), crew.size());
  crew.for_each(crew.size(), [&](int thread) {
    if (thread * rows < problem.m())
      serial_gemm<height, width>(problem.part(thread * rows, 0, 0, rows, problem.n(), problem.k()));
  });
}

/// `height` and `width` are those of the tiles of a host's thread.
template <int height, int width, class Crew, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void share_product([[maybe_unused]] const Crew& crew,
                                               const Problem& given) {
  if constexpr (Crew::is_solo) {
    serial_gemm<height, width>(given);
  } else if constexpr (!VIEWKIT_ON_DEVICE) {
    share_rows<height, width>(crew, given);
  } else if (!is_one_chain(given) || !is_compact(given)) {
    crew.for_each(given.m() * given.n(), [&](Index entry) {
      compute_any(given.part(entry / given.n(), entry % given.n(), 0, 1, 1, given.k()));
    });
  } else {
    // The largest tiles that leave few lanes idle.
    const Problem problem = given.with_row_major_c();
    const int entries = static_cast<int>(problem.m()) * static_cast<int>(problem.n());
    constexpr int wide = sizeof(typename Problem::Accumulator) > 4 ? 2 : 4;
    if (entries > 2 * wide * crew.size() && lesser(problem.m(), problem.n()) > 2) {
      share_tiles<4, wide>(crew, problem);
    } else if (entries > crew.size()) {
      share_tiles<2, 2>(crew, problem);
    } else {
      share_tiles<1, 1>(crew, problem);
    }
  }
  crew.sync();
}

template <class Crew, class Alpha, class A, class B, class Beta, class C>
KOKKOS_FORCEINLINE_FUNCTION void kernel_gemm([[maybe_unused]] const Crew& crew, const Alpha& alpha,
                                             const A& a, const B& b, const Beta& beta, const C& c) {
  static_assert(
      is_view_of_rank<ViewOf<A>, 2> && is_view_of_rank<ViewOf<B>, 2> && is_view_of_rank<C, 2>,
      VIEWKIT_IN_KERNEL("gemm") ": A, B and C must be Views of rank 2");
  VIEWKIT_ASSERT_KERNEL_PRODUCT(VIEWKIT_IN_KERNEL("gemm"), "A and B", "C", A, B, C);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("gemm") ": B must have a row for each column of A", a, 1,
                         b, 0);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("gemm") ": C must have as many rows as A", a, 0, c, 0);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("gemm") ": C must have as many columns as B", b, 1, c,
                         1);
  if constexpr (may_be_alone<Crew>) {
    if (is_alone(crew)) return kernel_gemm(OneThread(), alpha, a, b, beta, c);
  }
  // Not const: GCC 12 would then keep it in memory, and lose sight of the constants.
  auto problem = gemm_problem(alpha, operand_of(a), operand_of(b), beta, c);
  if constexpr (Crew::is_solo && is_short<C, 0> && is_short<C, 1> && is_short<A, 1>) {
    short_gemm(problem);
  } else {
    share_product<tile_side<C, 0>, tile_side<C, 1>>(crew, problem);
  }
}

}  // namespace viewkit::detail
