// Matrix products for use inside a kernel. A kernel cannot throw, so the caller answers for the
// shapes agreeing and for C overlapping neither operand. Otherwise the semantics are gemm's.
#pragma once

#include <viewkit/detail/gemm/register_tile.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {
namespace detail {

/// The tile of C that one thread computes at a time.
template <class T>
using KernelGemmTile = RegisterTile<T, 2, 4>;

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

}  // namespace detail

namespace serial {

/// C = alpha A B + beta C on the calling thread.
template <class Alpha, class A, class B, class Beta, class C>
KOKKOS_INLINE_FUNCTION void gemm(const Alpha& alpha, const A& a, const B& b, const Beta& beta,
                                 const C& c) {
  const auto problem = detail::kernel_gemm_problem(alpha, a, b, beta, c);
  using Tile = detail::KernelGemmTile<detail::ElementOf<C>>;
  for (detail::Index tile = 0; tile < Tile::count(problem); ++tile) {
    Tile::template compute<1>(problem, tile);
  }
}

}  // namespace serial

namespace team {

/// C = alpha A B + beta C, shared among the threads and vector lanes of a team, all of which must
/// make the call. Ends with a team barrier, so that each of them can read C.
template <class Member, class Alpha, class A, class B, class Beta, class C>
KOKKOS_INLINE_FUNCTION void gemm(const Member& member, const Alpha& alpha, const A& a, const B& b,
                                 const Beta& beta, const C& c) {
  const auto problem = detail::kernel_gemm_problem(alpha, a, b, beta, c);
  using Tile = detail::KernelGemmTile<detail::ElementOf<C>>;
  Kokkos::parallel_for(Kokkos::TeamVectorRange(member, Tile::count(problem)),
                       [&](detail::Index tile) { Tile::template compute<1>(problem, tile); });
  member.team_barrier();
}

}  // namespace team
}  // namespace viewkit
