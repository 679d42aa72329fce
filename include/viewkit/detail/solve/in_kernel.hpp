// What the serial:: and team:: solves share: each checks its types, and hands its Views to a crew.
#pragma once

#include <viewkit/detail/gemm/operand.hpp>
#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/cholesky.hpp>
#include <viewkit/detail/solve/least_squares.hpp>
#include <viewkit/detail/solve/lu.hpp>
#include <viewkit/detail/solve/team.hpp>

#define VIEWKIT_IN_KERNEL(function) "viewkit::serial::" function ", viewkit::team::" function

namespace viewkit::detail::solve {

/// Stands in place of a team's member.
struct NoTeam {};

/// Returns work(crew). A host's team of one works faster as a Solo.
template <class A, class Member, class Work>
KOKKOS_FORCEINLINE_FUNCTION int with_crew([[maybe_unused]] const Member& team, const Work& work) {
  using OneThread = SoloFor<ElementOf<A>>;
  if constexpr (std::is_same_v<Member, NoTeam>) {
    return work(OneThread());
  } else {
#if !VIEWKIT_ON_DEVICE
    if (team.team_size() == 1) return work(OneThread());
#endif
    return work(TeamCrew<Member>{team});
  }
}

template <class Member, class A, class Pivots>
KOKKOS_INLINE_FUNCTION int kernel_lu(const Member& team, const A& a, const Pivots& pivots) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("lu"), "A", A, 2);
  VIEWKIT_ASSERT_INTS(VIEWKIT_IN_KERNEL("lu"), "pivots", Pivots, 1);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("lu"), "A", A);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("lu"), "pivots", Pivots);
  return with_crew<A>(
      team, [&](const auto& crew) { return lu(crew, columns_of(a), vector_of<int>(pivots)); });
}

template <class Member, class Lu, class Pivots, class B>
KOKKOS_INLINE_FUNCTION int kernel_lu_solve(const Member& team, const Lu& a, const Pivots& pivots,
                                           const B& b) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("lu_solve"), "LU", Lu, 2);
  VIEWKIT_ASSERT_INTS(VIEWKIT_IN_KERNEL("lu_solve"), "pivots", Pivots, 1);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("lu_solve"), "B", B, Lu, 1, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("lu_solve"), "B", B);
  return with_crew<Lu>(team, [&](const auto& crew) {
    return lu_solve(crew, columns_of(a), vector_of<const int>(pivots), columns_of(b));
  });
}

template <class Member, class A>
KOKKOS_INLINE_FUNCTION int kernel_cholesky(const Member& team, const A& a) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("cholesky"), "A", A, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("cholesky"), "A", A);
  return with_crew<A>(team, [&](const auto& crew) { return cholesky(crew, columns_of(a)); });
}

template <class Member, class L, class B>
KOKKOS_INLINE_FUNCTION int kernel_cholesky_solve(const Member& team, const L& l, const B& b) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("cholesky_solve"), "L", L, 2);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("cholesky_solve"), "B", B, L, 1, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("cholesky_solve"), "B", B);
  return with_crew<L>(
      team, [&](const auto& crew) { return cholesky_solve(crew, columns_of(l), columns_of(b)); });
}

template <class Member, class A, class B>
KOKKOS_FORCEINLINE_FUNCTION int kernel_triangular_solve(const Member& team, const A& a, const B& b,
                                                        Triangle triangle, Diagonal diagonal) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("triangular_solve"), "A", ViewOf<A>, 2);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("triangular_solve"), "B", B, ViewOf<A>, 1, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("triangular_solve"), "B", B);
  const auto operand = gemm_operand(a);
  return with_crew<B>(team, [&](const auto& crew) VIEWKIT_INLINED {
    return triangular_solve(crew, operand.matrix(), columns_of(b), triangle, diagonal,
                            operand.is_conjugated);
  });
}

template <class Member, class A, class B, class X>
KOKKOS_INLINE_FUNCTION int kernel_least_squares(const Member& team, const A& a, const B& b,
                                                const X& x, double rcond) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("least_squares"), "A", A, 2);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("least_squares"), "B", B, A, 1, 2);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("least_squares"), "X", X, A, 1, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("least_squares"), "A", A);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("least_squares"), "B", B);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("least_squares"), "X", X);
  return with_crew<A>(team, [&](const auto& crew) {
    return least_squares(crew, columns_of(a), columns_of(b), columns_of(x), rcond);
  });
}

}  // namespace viewkit::detail::solve
