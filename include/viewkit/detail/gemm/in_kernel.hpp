// What serial::gemm and team::gemm share.
#pragma once

#include <viewkit/detail/gemm/operand.hpp>
#include <viewkit/detail/gemm/register_tile.hpp>
#include <viewkit/detail/gemm/tuning.hpp>

namespace viewkit::detail {

template <class Alpha, class A, class B, class Beta, class C>
KOKKOS_INLINE_FUNCTION auto kernel_gemm_problem(const Alpha& alpha, const A& a, const B& b,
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
  return gemm_problem(alpha, gemm_operand(a), gemm_operand(b), beta, c).without_void_product();
}

/// The tile of C that one thread computes at a time.
template <class Problem>
using KernelGemmTile = RegisterTile<typename Problem::Accumulator, 2, 4>;

template <class Problem>
KOKKOS_FORCEINLINE_FUNCTION Index tile_count(const Problem& problem) {
  return problem.changes_nothing() ? 0 : KernelGemmTile<Problem>::count(problem);
}

template <class Problem>
KOKKOS_FORCEINLINE_FUNCTION void compute_tile(const Problem& problem, Index tile) {
  for (Index p = 0; p == 0 || p < problem.k(); p += longest_chain) {
    KernelGemmTile<Problem>::template compute<1>(problem.terms(p, longest_chain), tile);
  }
}

}  // namespace viewkit::detail
