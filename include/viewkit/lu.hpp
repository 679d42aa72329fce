// Small square systems, by LU factorisation with partial pivoting.
//
// As is count x n x n, and Bs count x n or count x n x k. A status is 0, or counts from 1 to the
// first pivot that is zero or not finite. The calls do not block. They throw Error if the
// extents disagree, or if an output overlaps another argument.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/dispatch.hpp>

namespace viewkit {

/// Replaces each of Bs by the X with A X = B, or by NaN where the status is not 0.
template <class Exec, class As, class Bs, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_solve(const Exec& exec, const As& as, const Bs& bs, const Status& status) {
  VIEWKIT_ASSERT_MATRICES("viewkit::batched_solve", "As", As, 3);
  VIEWKIT_ASSERT_COLUMNS("viewkit::batched_solve", "Bs", Bs, As, 2, 3);
  VIEWKIT_ASSERT_INTS("viewkit::batched_solve", "status", Status, 1);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_solve", "Bs", Bs);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_solve", "status", Status);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_solve", "every View", Exec, As, Bs, Status);
  namespace solve = detail::solve;

  constexpr const char* function = "viewkit::batched_solve";
  const detail::Call call(exec, function, as, bs, status);
  const detail::Argument<As> a("As", as);
  const detail::Argument<Bs> b("Bs", bs);
  const detail::Argument<Status> s("status", status);
  auto batch = solve::batch_for(function, solve::Method::lu, solve::Job::solve, a);
  batch.x = batch.b = solve::stack_beside(function, b, solve::some_columns, a);
  batch.status = solve::stack_beside(function, s, solve::one_entry, a);
  detail::require_separate_output(function, b, a);
  detail::require_separate_output(function, s, a, b);
  solve::run_batch(exec, function, batch);
}

/// Writes the inverse of each of As, or NaN where the status is not 0.
template <class Exec, class As, class Inverses, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_inverse(const Exec& exec, const As& as, const Inverses& inverses,
                     const Status& status) {
  VIEWKIT_ASSERT_MATRICES("viewkit::batched_inverse", "As", As, 3);
  VIEWKIT_ASSERT_MATRICES("viewkit::batched_inverse", "inverses", Inverses, 3);
  VIEWKIT_ASSERT_COLUMNS("viewkit::batched_inverse", "inverses", Inverses, As, 2, 3);
  VIEWKIT_ASSERT_INTS("viewkit::batched_inverse", "status", Status, 1);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_inverse", "inverses", Inverses);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_inverse", "status", Status);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_inverse", "every View", Exec, As, Inverses, Status);
  namespace solve = detail::solve;

  constexpr const char* function = "viewkit::batched_inverse";
  const detail::Call call(exec, function, as, inverses, status);
  const detail::Argument<As> a("As", as);
  const detail::Argument<Inverses> x("inverses", inverses);
  const detail::Argument<Status> s("status", status);
  auto batch = solve::batch_for(function, solve::Method::lu, solve::Job::invert, a);
  detail::require_rank(function, "inverses", inverses, 3);
  solve::require_extents(function, x, {batch.count, batch.n(), batch.n()}, a);
  batch.x = batch.b = solve::stack_of(inverses);
  batch.status = solve::stack_beside(function, s, solve::one_entry, a);
  detail::require_separate_output(function, x, a);
  detail::require_separate_output(function, s, a, x);
  solve::run_batch(exec, function, batch);
}

/// Replaces each of As by L and U, as LAPACK's getrf does. Step k exchanged row k with the row
/// pivots(i, k), counted from 0.
template <class Exec, class As, class Pivots, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_lu(const Exec& exec, const As& as, const Pivots& pivots, const Status& status) {
  VIEWKIT_ASSERT_MATRICES("viewkit::batched_lu", "As", As, 3);
  VIEWKIT_ASSERT_INTS("viewkit::batched_lu", "pivots", Pivots, 2);
  VIEWKIT_ASSERT_INTS("viewkit::batched_lu", "status", Status, 1);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_lu", "As", As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_lu", "pivots", Pivots);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_lu", "status", Status);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_lu", "every View", Exec, As, Pivots, Status);
  namespace solve = detail::solve;

  constexpr const char* function = "viewkit::batched_lu";
  const detail::Call call(exec, function, as, pivots, status);
  const detail::Argument<As> a("As", as);
  const detail::Argument<Pivots> p("pivots", pivots);
  const detail::Argument<Status> s("status", status);
  auto batch = solve::batch_for(function, solve::Method::lu, solve::Job::factor, a);
  batch.pivots = solve::stack_beside(function, p, solve::one_column, a);
  batch.status = solve::stack_beside(function, s, solve::one_entry, a);
  detail::require_separate_output(function, a);
  detail::require_separate_output(function, p, a);
  detail::require_separate_output(function, s, a, p);
  solve::run_batch(exec, function, batch);
}

/// Replaces each of Bs by its solution, from what batched_lu left. It is NaN where the status was
/// not 0, or where a pivot is no row of the matrix.
template <class Exec, class Lus, class Pivots, class Bs, detail::IfExecutionSpace<Exec> = 0>
void batched_lu_solve(const Exec& exec, const Lus& lus, const Pivots& pivots, const Bs& bs) {
  VIEWKIT_ASSERT_MATRICES("viewkit::batched_lu_solve", "LUs", Lus, 3);
  VIEWKIT_ASSERT_INTS("viewkit::batched_lu_solve", "pivots", Pivots, 2);
  VIEWKIT_ASSERT_COLUMNS("viewkit::batched_lu_solve", "Bs", Bs, Lus, 2, 3);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_lu_solve", "Bs", Bs);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_lu_solve", "every View", Exec, Lus, Pivots, Bs);
  namespace solve = detail::solve;

  constexpr const char* function = "viewkit::batched_lu_solve";
  const detail::Call call(exec, function, lus, pivots, bs);
  const detail::Argument<Lus> a("LUs", lus);
  const detail::Argument<Pivots> p("pivots", pivots);
  const detail::Argument<Bs> b("Bs", bs);
  auto batch = solve::batch_for(function, solve::Method::lu, solve::Job::substitute, a);
  batch.pivots = solve::stack_beside(function, p, solve::one_column, a);
  batch.x = batch.b = solve::stack_beside(function, b, solve::some_columns, a);
  detail::require_separate_output(function, b, a, p);
  solve::run_batch(exec, function, batch);
}

template <class As, class Bs, class Status>
void batched_solve(const As& as, const Bs& bs, const Status& status) {
  viewkit::batched_solve(detail::default_instance<As>(), as, bs, status);
}

template <class As, class Inverses, class Status>
void batched_inverse(const As& as, const Inverses& inverses, const Status& status) {
  viewkit::batched_inverse(detail::default_instance<As>(), as, inverses, status);
}

template <class As, class Pivots, class Status>
void batched_lu(const As& as, const Pivots& pivots, const Status& status) {
  viewkit::batched_lu(detail::default_instance<As>(), as, pivots, status);
}

template <class Lus, class Pivots, class Bs>
void batched_lu_solve(const Lus& lus, const Pivots& pivots, const Bs& bs) {
  viewkit::batched_lu_solve(detail::default_instance<Lus>(), lus, pivots, bs);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
