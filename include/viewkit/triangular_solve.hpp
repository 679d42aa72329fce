// Small triangular systems.
//
// As is ... x n x n, and Bs ... x n or ... x n x k, where "..." stands for the indices of the
// batch, which may be any number or none.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/systems.hpp>
#include <viewkit/gemm_operand.hpp>
#include <viewkit/solve_options.hpp>

namespace viewkit {

/// Replaces each of Bs by the solution for one triangle of A, which may be transposed(M) or
/// adjoint(M). A status is 0, or counts from 1 to the first diagonal entry that is zero or not
/// finite, and B is then NaN. Does not block. Throws Error if the extents disagree, or if an output
/// overlaps another argument.
template <class Exec, class As, class Bs, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_triangular_solve(const Exec& exec, const As& as, const Bs& bs, const Status& status,
                              Triangle triangle, Diagonal diagonal = Diagonal::stored,
                              Arithmetic arithmetic = Arithmetic::native) {
  using Stack = detail::ViewOf<As>;
  VIEWKIT_ASSERT_STACK("viewkit::batched_triangular_solve", "As", Stack);
  VIEWKIT_ASSERT_SIDES("viewkit::batched_triangular_solve", "Bs", Bs, Stack);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_triangular_solve", "Bs", Bs);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_triangular_solve", "status", Status, Stack);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_triangular_solve", "every View", Exec, Stack, Bs,
                         Status);
  using namespace detail::solve;

  const auto given = detail::operand_of(as);
  const BatchedCall call(exec, "viewkit::batched_triangular_solve",
                         input("As", given.view, Side::n, Side::n),
                         output("Bs", bs, Side::n, Side::any), output("status", status));
  const auto& [a, b, s] = call.operands;
  const auto batch = Substitution<detail::KernelElementOf<Stack>>::triangular(
      call.shape, a.transposed(given.is_transposed), b, s, triangle, diagonal, given.is_conjugated);
  call.run(batch, arithmetic);
}

template <class As, class Bs, class Status, detail::IfNotExecutionSpace<As> = 0>
void batched_triangular_solve(const As& as, const Bs& bs, const Status& status, Triangle triangle,
                              Diagonal diagonal = Diagonal::stored,
                              Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_triangular_solve(detail::default_instance<detail::ViewOf<As>>(), as, bs, status,
                                    triangle, diagonal, arithmetic);
}

VIEWKIT_EXPLAIN_MISSING_STATUS(batched_triangular_solve, 2)

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
