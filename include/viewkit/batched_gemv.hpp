// Many products of a matrix and a vector in one call.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/gemm/contraction.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

/// ys(i...) = alpha As(i...) xs(i...) + beta ys(i...). The last index of xs and of ys is a
/// vector's. In all else it is like batched_gemm.
template <class Exec, class Alpha, class As, class Xs, class Beta, class Ys,
          detail::IfExecutionSpace<Exec> = 0>
void batched_gemv(const Exec& exec, const Alpha& alpha, const As& as, const Xs& xs,
                  const Beta& beta, const Ys& ys, Arithmetic arithmetic = Arithmetic::native) {
  using detail::Argument, detail::is_view_of_ranks, detail::Shape, detail::ViewOf;
  static_assert(is_view_of_ranks<Ys, 1>,
                "viewkit::batched_gemv: ys must be a View of rank 1 or more");
  constexpr int most = detail::most_rank_of<Ys>;
  static_assert(
      is_view_of_ranks<ViewOf<As>, 2, most + 1>,
      "viewkit::batched_gemv: As must be a View with a rank from 2 to one more than that of ys");
  static_assert(is_view_of_ranks<Xs, 1, most>,
                "viewkit::batched_gemv: xs must be a View with a rank from 1 to that of ys");
  VIEWKIT_ASSERT_CONTRACTION("viewkit::batched_gemv", "As and xs", "ys", ViewOf<As>, Xs, Ys);

  constexpr const char* function = "viewkit::batched_gemv";
  const auto left = detail::operand_of(as);
  const detail::Call call(exec, function, alpha, left.view, xs, beta, ys);
  const int rank = detail::rank_in(ys);
  detail::require_rank(function, "ys", ys, 1, detail::max_rank);
  detail::require_rank(function, "As", left.view, 2, rank + 1);
  detail::require_rank(function, "xs", xs, 1, rank);
  const Shape a = left.shape(), x = detail::shape_of(xs), y = detail::shape_of(ys);
  const auto rows = detail::summed_along(left, a, a.rank - 1, a.rank - 1, y);
  const auto vectors = detail::summed_along(detail::operand_of(xs), x, x.rank - 1, x.rank, y);
  if (!rows || !vectors || rows->count != vectors->count ||
      a.extents[a.rank - 2] != y.extents[rank - 1]) {
    detail::fail(function, detail::operand_text("As", left), ", ", detail::argument_text("xs", xs),
                 " and ", detail::argument_text("ys", ys),
                 " must be count x m x k, count x k and count x m, where a count that As or xs "
                 "shares is 1 or missing");
  }
  detail::require_separate_output(function, Argument("ys", ys), Argument("As", left.view),
                                  Argument("xs", xs));
  detail::contract(exec, function, alpha, *rows, *vectors, beta, ys, arithmetic);
}

template <class Alpha, class As, class Xs, class Beta, class Ys,
          detail::IfNotExecutionSpace<Alpha> = 0>
void batched_gemv(const Alpha& alpha, const As& as, const Xs& xs, const Beta& beta, const Ys& ys,
                  Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_gemv(detail::default_instance<detail::ViewOf<As>>(), alpha, as, xs, beta, ys,
                        arithmetic);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
