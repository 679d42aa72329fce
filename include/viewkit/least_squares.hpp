// Small least-squares problems of any shape and rank, by QR factorisation with column pivoting.
//
// As is ... x m x n, where "..." stands for the indices of the batch, which may be any number or
// none. The rank is the number of R's diagonal entries that exceed `rcond` times the first or, by
// default, their rounding errors. If A is not finite, it is -1 and X is NaN.
//
// The calls do not block. They throw Error if the extents disagree, if an output overlaps another
// argument, or if `rcond` is NaN.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/least_squares.hpp>
#include <viewkit/solve_options.hpp>

namespace viewkit {

/// Writes, for each A and B, the X of least norm that minimises |A X - B|. Bs is ... x m [x k], and
/// Xs ... x n [x k].
template <class Exec, class As, class Bs, class Xs, class Ranks, detail::IfExecutionSpace<Exec> = 0>
void batched_least_squares(const Exec& exec, const As& as, const Bs& bs, const Xs& xs,
                           const Ranks& ranks, double rcond = automatic,
                           Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_least_squares", "As", As);
  VIEWKIT_ASSERT_SIDES("viewkit::batched_least_squares", "Bs", Bs, As);
  VIEWKIT_ASSERT_SIDES("viewkit::batched_least_squares", "Xs", Xs, As);
  VIEWKIT_ASSERT_WRITABLE("viewkit::batched_least_squares", "Xs", Xs);
  static_assert(detail::have_same_rank<Bs, Xs>,
                "viewkit::batched_least_squares: Xs must have the rank of Bs");
  VIEWKIT_ASSERT_STATUS("viewkit::batched_least_squares", "ranks", Ranks, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_least_squares", "every View", Exec, As, Bs, Xs, Ranks);
  using T = detail::KernelElementOf<As>;
  using namespace detail::solve;

  constexpr const char* function = "viewkit::batched_least_squares";
  const BatchedCall call(exec, function, input("As", as, Side::m, Side::n),
                         input("Bs", bs, Side::m, Side::any), output("Xs", xs, Side::n, Side::any),
                         output("ranks", ranks));
  const auto& [a, b, x, r] = call.operands;
  detail::require_rank(function, "Xs", xs, detail::rank_in(bs));
  if (x.columns != b.columns)
    call.require_extents(output("Xs", xs), {2, {x.rows, b.columns}}, input("Bs", bs));
  require_rcond(function, rcond);
  call.run(LeastSquares<T>::batch(call.shape, a, b, x, r, rcond), arithmetic);
}

/// Writes the Moore-Penrose inverse of each of As. Xs is ... x n x m.
template <class Exec, class As, class Xs, class Ranks, detail::IfExecutionSpace<Exec> = 0>
void batched_pseudo_inverse(const Exec& exec, const As& as, const Xs& xs, const Ranks& ranks,
                            double rcond = automatic, Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_pseudo_inverse", "As", As);
  VIEWKIT_ASSERT_RESULTS("viewkit::batched_pseudo_inverse", "Xs", Xs, As);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_pseudo_inverse", "ranks", Ranks, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_pseudo_inverse", "every View", Exec, As, Xs, Ranks);
  using T = detail::KernelElementOf<As>;
  using namespace detail::solve;

  constexpr const char* function = "viewkit::batched_pseudo_inverse";
  const BatchedCall call(exec, function, input("As", as, Side::m, Side::n),
                         output("Xs", xs, Side::n, Side::m), output("ranks", ranks));
  const auto& [a, x, r] = call.operands;
  require_rcond(function, rcond);
  call.run(PseudoInverse<T>::batch(call.shape, a, x, r, rcond), arithmetic);
}

template <class As, class Bs, class Xs, class Ranks, detail::IfNotExecutionSpace<As> = 0>
void batched_least_squares(const As& as, const Bs& bs, const Xs& xs, const Ranks& ranks,
                           double rcond = automatic, Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_least_squares(detail::default_instance<As>(), as, bs, xs, ranks, rcond,
                                 arithmetic);
}

template <class As, class Xs, class Ranks, detail::IfNotExecutionSpace<As> = 0>
void batched_pseudo_inverse(const As& as, const Xs& xs, const Ranks& ranks,
                            double rcond = automatic, Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_pseudo_inverse(detail::default_instance<As>(), as, xs, ranks, rcond, arithmetic);
}

VIEWKIT_EXPLAIN_MISSING(batched_least_squares, "`ranks`, with an int for each system", 3)
VIEWKIT_EXPLAIN_MISSING(batched_pseudo_inverse, "`ranks`, with an int for each system", 2)

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
