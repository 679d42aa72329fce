// Small Hermitian positive definite systems, by Cholesky factorisation.
//
// As is count x n x n, and Bs count x n or count x n x k. Nothing above a diagonal is read or
// written. The calls do not block. They throw Error if the extents disagree, or if an output
// overlaps another argument.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/dispatch.hpp>

namespace viewkit {

/// Replaces each lower triangle by the L with A = L L^H. A status is 0, or counts from 1 to the
/// first pivot that is not positive or not finite.
template <class Exec, class As, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_cholesky(const Exec& exec, const As& as, const Status& status) {
  VIEWKIT_ASSERT_MATRICES("viewkit::batched_cholesky", "As", As, 3);
  VIEWKIT_ASSERT_INTS("viewkit::batched_cholesky", "status", Status, 1);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_cholesky", "As", As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_cholesky", "status", Status);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_cholesky", "every View", Exec, As, Status);
  namespace solve = detail::solve;

  constexpr const char* function = "viewkit::batched_cholesky";
  const detail::Call call(exec, function, as, status);
  const detail::Argument<As> a("As", as);
  const detail::Argument<Status> s("status", status);
  auto batch = solve::batch_for(function, solve::Method::cholesky, solve::Job::factor, a);
  batch.status = solve::stack_beside(function, s, solve::one_entry, a);
  detail::require_separate_output(function, a);
  detail::require_separate_output(function, s, a);
  solve::run_batch(exec, function, batch);
}

/// Replaces each of Bs by its solution, from what batched_cholesky left. It is NaN where the status
/// was not 0.
template <class Exec, class Ls, class Bs, detail::IfExecutionSpace<Exec> = 0>
void batched_cholesky_solve(const Exec& exec, const Ls& ls, const Bs& bs) {
  VIEWKIT_ASSERT_MATRICES("viewkit::batched_cholesky_solve", "Ls", Ls, 3);
  VIEWKIT_ASSERT_COLUMNS("viewkit::batched_cholesky_solve", "Bs", Bs, Ls, 2, 3);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_cholesky_solve", "Bs", Bs);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_cholesky_solve", "every View", Exec, Ls, Bs);
  namespace solve = detail::solve;

  constexpr const char* function = "viewkit::batched_cholesky_solve";
  const detail::Call call(exec, function, ls, bs);
  const detail::Argument<Ls> a("Ls", ls);
  const detail::Argument<Bs> b("Bs", bs);
  auto batch = solve::batch_for(function, solve::Method::cholesky, solve::Job::substitute, a);
  batch.x = batch.b = solve::stack_beside(function, b, solve::some_columns, a);
  detail::require_separate_output(function, b, a);
  solve::run_batch(exec, function, batch);
}

template <class As, class Status>
void batched_cholesky(const As& as, const Status& status) {
  viewkit::batched_cholesky(detail::default_instance<As>(), as, status);
}

template <class Ls, class Bs>
void batched_cholesky_solve(const Ls& ls, const Bs& bs) {
  viewkit::batched_cholesky_solve(detail::default_instance<Ls>(), ls, bs);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
