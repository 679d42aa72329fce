// One matrix applied along an axis of a View, as tensor-product operators are.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <algorithm>

#include <viewkit/along.hpp>
#include <viewkit/detail/gemm/contraction.hpp>
#include <viewkit/detail/gemm/in_kernel_apply.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

/// Y(..., a, ...) = alpha sum_i M(a, i) X(..., i, ...) + beta Y(..., a, ...), where a and i run
/// along one axis. M may be `transposed` or `adjoint`. With beta 0, Y is not read; with alpha 0, M
/// and X are not. Does not block. Throws Error if X has no such axis, if the shapes disagree, or if
/// Y overlaps M, X or itself.
template <class Exec, class Alpha, class M, class X, class Beta, class Y,
          detail::IfExecutionSpace<Exec> = 0>
void apply_matrix(const Exec& exec, const Alpha& alpha, const M& m, const X& x, const Along& axis,
                  const Beta& beta, const Y& y, Arithmetic arithmetic = Arithmetic::native) {
  using detail::Argument, detail::argument_text, detail::Shape, detail::ViewOf;
  static_assert(detail::is_view_of_rank<ViewOf<M>, 2>,
                "viewkit::apply_matrix: M must be a View of rank 2");
  static_assert(detail::is_view_of_ranks<X, 1>,
                "viewkit::apply_matrix: X must be a View of rank 1 or more");
  static_assert(detail::have_same_rank<X, Y>,
                "viewkit::apply_matrix: Y must be a View of the rank of X");
  VIEWKIT_ASSERT_CONTRACTION("viewkit::apply_matrix", "M and X", "Y", ViewOf<M>, X, Y);

  constexpr const char* function = "viewkit::apply_matrix";
  const auto operand = detail::operand_of(m);
  const detail::Call call(exec, function, alpha, operand.view, x, beta, y);
  detail::require_rank(function, "M", operand.view, 2);
  const int rank = detail::rank_in(x);
  if (axis.count != 1 || axis.axes[0] < 0 || axis.axes[0] >= rank) {
    detail::fail(function, "along", detail::tuple_text({axis.axes, axis.axes + axis.count}),
                 " must name one axis of ", argument_text("X", x));
  }
  const auto d = static_cast<int>(axis.axes[0]);
  const auto matrix = operand.matrix();
  Shape result = detail::shape_of(x);
  if (std::exchange(result.extents[d], matrix.rows) != matrix.columns) {
    detail::fail(function, detail::operand_text("M", operand), " must have ",
                 detail::extent_of(x, d), " columns, for axis ", d, " of ", argument_text("X", x));
  }
  if (!result.has_extents_of(detail::shape_of(y))) {
    detail::fail(function, argument_text("Y", y), " must be ", detail::extents_text(result),
                 ", which ", detail::operand_text("M", operand), " makes of axis ", d, " of ",
                 argument_text("X", x));
  }
  detail::require_separate_output(function, Argument("Y", y), Argument("M", operand.view),
                                  Argument("X", x));

  auto lines = detail::strided_of<const detail::KernelElementOf<X>>(x);
  lines.shape.extents[d] = matrix.rows;
  Shape rows = lines.shape;
  std::fill_n(rows.strides, rank, 0);
  rows.strides[d] = matrix.row_stride;
  const detail::Index stride = std::exchange(lines.shape.strides[d], 0);
  using detail::KernelElementOf, detail::Terms;
  detail::contract(
      exec, function, alpha,
      Terms<KernelElementOf<ViewOf<M>>>{
          {matrix.data, rows}, matrix.columns, matrix.column_stride, operand.is_conjugated},
      Terms<KernelElementOf<X>>{lines, matrix.columns, stride}, beta, y, arithmetic);
}

template <class Alpha, class M, class X, class Beta, class Y,
          detail::IfNotExecutionSpace<Alpha> = 0>
void apply_matrix(const Alpha& alpha, const M& m, const X& x, const Along& axis, const Beta& beta,
                  const Y& y, Arithmetic arithmetic = Arithmetic::native) {
  viewkit::apply_matrix(detail::default_instance<detail::ViewOf<M>>(), alpha, m, x, axis, beta, y,
                        arithmetic);
}

// In a kernel, operands may be arrays and have one element type. The caller answers for Y
// overlapping nothing.

namespace serial {

/// apply_matrix by the calling thread.
template <class Alpha, class M, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void apply_matrix(const Alpha& alpha, const M& m, const X& x,
                                              const Along& axis, const Beta& beta, Y&& y) {
  using detail::view_of;
  detail::kernel_apply_matrix(detail::OneThread(), alpha, view_of(m), view_of(x), axis, beta,
                              view_of(y));
}

}  // namespace serial

namespace team {

/// apply_matrix by a whole team, every thread of which must call it. Ends with a team barrier.
template <class Member, class Alpha, class M, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void apply_matrix(const Member& team, const Alpha& alpha, const M& m,
                                              const X& x, const Along& axis, const Beta& beta,
                                              Y&& y) {
  using detail::view_of;
  detail::kernel_apply_matrix(detail::whole_team(team), alpha, view_of(m), view_of(x), axis, beta,
                              view_of(y));
}

}  // namespace team
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
