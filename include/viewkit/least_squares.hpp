// Small least-squares problems of any shape and rank, by QR factorisation with column pivoting.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/dispatch.hpp>
#include <viewkit/solve_options.hpp>

namespace viewkit {

/// Writes, for each A and B, the X of least norm that minimises |A X - B|. As is count x m x n, Bs
/// count x m [x k] and Xs count x n [x k].
///
/// The rank is the number of R's diagonal entries that exceed `rcond` times the first or, by
/// default, their rounding errors. If A is not finite, it is -1 and X is NaN. Does not block.
/// Throws Error if the extents disagree, if an output overlaps another argument, or if `rcond` is
/// NaN.
template <class Exec, class As, class Bs, class Xs, class Ranks, detail::IfExecutionSpace<Exec> = 0>
void batched_least_squares(const Exec& exec, const As& as, const Bs& bs, const Xs& xs,
                           const Ranks& ranks, double rcond = automatic) {
  VIEWKIT_ASSERT_MATRICES("viewkit::batched_least_squares", "As", As, 3);
  VIEWKIT_ASSERT_COLUMNS("viewkit::batched_least_squares", "Bs", Bs, As, 2, 3);
  VIEWKIT_ASSERT_COLUMNS("viewkit::batched_least_squares", "Xs", Xs, As, 2, 3);
  static_assert(detail::have_same_rank<Bs, Xs>,
                "viewkit::batched_least_squares: Xs must have the rank of Bs");
  VIEWKIT_ASSERT_INTS("viewkit::batched_least_squares", "ranks", Ranks, 1);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_least_squares", "Xs", Xs);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_least_squares", "ranks", Ranks);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_least_squares", "every View", Exec, As, Bs, Xs, Ranks);
  namespace solve = detail::solve;

  constexpr const char* function = "viewkit::batched_least_squares";
  const detail::Call call(exec, function, as, bs, xs, ranks);
  const detail::Argument<As> a("As", as);
  const detail::Argument<Bs> b("Bs", bs);
  const detail::Argument<Xs> x("Xs", xs);
  const detail::Argument<Ranks> r("ranks", ranks);
  auto batch = solve::batch_for(function, solve::Method::least_squares, solve::Job::solve, a);
  batch.b = solve::stack_beside(function, b, solve::some_columns, a);
  detail::require_rank(function, "Xs", xs, detail::rank_in(bs));
  batch.x = solve::stack_of(xs);
  solve::require_extents(function, x, {batch.count, batch.n(), batch.right_sides()}, a);
  solve::require_extents(function, x, {batch.count, batch.n(), batch.b.first.columns}, b);
  batch.status = solve::stack_beside(function, r, solve::one_entry, a);
  batch.rcond = rcond;
  if (detail::is_nan_value(rcond)) detail::fail(function, "rcond is NaN");
  detail::require_separate_output(function, x, a, b);
  detail::require_separate_output(function, r, a, b, x);
  solve::run_batch(exec, function, batch);
}

template <class As, class Bs, class Xs, class Ranks, detail::IfNotExecutionSpace<As> = 0>
void batched_least_squares(const As& as, const Bs& bs, const Xs& xs, const Ranks& ranks,
                           double rcond = automatic) {
  viewkit::batched_least_squares(detail::default_instance<As>(), as, bs, xs, ranks, rcond);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
