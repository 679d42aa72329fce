// Matrix products for use inside a kernel. Operands may be arrays, and the caller answers for C
// overlapping neither of the others. Otherwise the semantics are gemm's.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/gemm/in_kernel.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

namespace serial {

/// C = alpha A B + beta C on the calling thread.
template <class Alpha, class A, class B, class Beta, class C>
KOKKOS_FORCEINLINE_FUNCTION void gemm(const Alpha& alpha, const A& a, const B& b, const Beta& beta,
                                      C&& c) {
  using detail::view_of;
  detail::kernel_gemm(detail::OneThread(), alpha, view_of(a), view_of(b), beta, view_of(c));
}

}  // namespace serial

namespace team {

/// C = alpha A B + beta C, shared among the threads and vector lanes of a team, all of which must
/// make the call. Ends with a team barrier, so that each of them can read C.
template <class Member, class Alpha, class A, class B, class Beta, class C>
KOKKOS_FORCEINLINE_FUNCTION void gemm(const Member& member, const Alpha& alpha, const A& a,
                                      const B& b, const Beta& beta, C&& c) {
  using detail::view_of;
  detail::kernel_gemm(detail::whole_team(member), alpha, view_of(a), view_of(b), beta, view_of(c));
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
