// Many matrix products of one shape in one call.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/gemm/contraction.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

/// Cs(i...) = alpha As(i...) Bs(i...) + beta Cs(i...). The last two indices of each View are a
/// matrix's, and As and Bs may be `transposed` or `adjoint`. A batch index that As or Bs lacks, or
/// has with extent 1, is shared, as in numpy.matmul.
/// With beta 0, Cs is not read; with alpha 0 or k 0, As and Bs are not. Does not block.
/// Throws Error if the shapes disagree, or if Cs overlaps As, Bs or itself.
template <class Exec, class Alpha, class As, class Bs, class Beta, class Cs,
          detail::IfExecutionSpace<Exec> = 0>
void batched_gemm(const Exec& exec, const Alpha& alpha, const As& as, const Bs& bs,
                  const Beta& beta, const Cs& cs, Arithmetic arithmetic = Arithmetic::native) {
  using detail::Argument, detail::is_view_of_ranks, detail::Shape, detail::ViewOf;
  static_assert(is_view_of_ranks<Cs, 2>,
                "viewkit::batched_gemm: Cs must be a View of rank 2 or more");
  constexpr int most = detail::most_rank_of<Cs>;
  static_assert(is_view_of_ranks<ViewOf<As>, 2, most> && is_view_of_ranks<ViewOf<Bs>, 2, most>,
                "viewkit::batched_gemm: As and Bs must be Views with a rank from 2 to that of Cs");
  VIEWKIT_ASSERT_CONTRACTION("viewkit::batched_gemm", "As and Bs", "Cs", ViewOf<As>, ViewOf<Bs>,
                             Cs);

  constexpr const char* function = "viewkit::batched_gemm";
  const auto left = detail::operand_of(as);
  const auto right = detail::operand_of(bs);
  const detail::Call call(exec, function, alpha, left.view, right.view, beta, cs);
  const int rank = detail::rank_in(cs);
  detail::require_rank(function, "Cs", cs, 2, detail::max_rank);
  detail::require_rank(function, "As", left.view, 2, rank);
  detail::require_rank(function, "Bs", right.view, 2, rank);
  const Shape a = left.shape(), b = right.shape(), c = detail::shape_of(cs);
  const auto rows = detail::summed_along(left, a, a.rank - 1, a.rank, c);
  const auto columns = detail::summed_along(right, b, b.rank - 2, b.rank, c);
  if (!rows || !columns || rows->count != columns->count ||
      a.extents[a.rank - 2] != c.extents[rank - 2] ||
      b.extents[b.rank - 1] != c.extents[rank - 1]) {
    detail::fail(
        function, detail::operand_text("As", left), ", ", detail::operand_text("Bs", right),
        " and ", detail::argument_text("Cs", cs),
        " must be count x m x k, count x k x n and count x m x n, where a count that As or "
        "Bs shares is 1 or missing");
  }
  detail::require_separate_output(function, Argument("Cs", cs), Argument("As", left.view),
                                  Argument("Bs", right.view));
  detail::contract(exec, function, alpha, *rows, *columns, beta, cs, arithmetic);
}

template <class Alpha, class As, class Bs, class Beta, class Cs,
          detail::IfNotExecutionSpace<Alpha> = 0>
void batched_gemm(const Alpha& alpha, const As& as, const Bs& bs, const Beta& beta, const Cs& cs,
                  Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_gemm(detail::default_instance<detail::ViewOf<As>>(), alpha, as, bs, beta, cs,
                        arithmetic);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
