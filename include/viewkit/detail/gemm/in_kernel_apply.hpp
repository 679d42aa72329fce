// serial::apply_matrix and team::apply_matrix, as products of M with slices of X.
#pragma once

#include <viewkit/along.hpp>
#include <viewkit/detail/gemm/in_kernel.hpp>

namespace viewkit::detail {

/// Whether the types allow M to turn X into Y along some axis.
template <class M, class X, class Y, int axis = 0>
inline constexpr bool may_apply = (axis < most_rank_of<Y> && may_have_same_extents<X, Y, axis> &&
                                   may_be_equal<fixed_extent<M, 1>, fixed_extent<X, axis>> &&
                                   may_be_equal<fixed_extent<M, 0>, fixed_extent<Y, axis>>) ||
                                  may_apply<M, X, Y, axis + 1>;
template <class M, class X, class Y>
inline constexpr bool may_apply<M, X, Y, max_rank> = false;

template <class M, class X, class Y>
KOKKOS_INLINE_FUNCTION bool can_apply(const M& m, const X& x, const Along& along, const Y& y) {
  const Index axis = along.axes[0];
  Shape result = shape_of(x);
  if (along.count != 1 || axis < 0 || axis >= result.rank || result.extents[axis] != m.extent(1))
    return false;
  result.extents[axis] = m.extent(0);
  return result.has_extents_of(shape_of(y));
}

/// The loops over slices of X and Y, from the innermost.
template <int depth>
KOKKOS_FORCEINLINE_FUNCTION void list_axes([[maybe_unused]] const LoopNest<depth>& loops,
                                           [[maybe_unused]] Axis* axes) {
  if constexpr (depth > 0) {
    *axes = {loops.extent, {0, loops.x_stride, loops.y_stride}};
    list_axes(loops.outer, axes + 1);
  }
}

template <class Crew, class Alpha, class M, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void kernel_apply_matrix(const Crew& crew, const Alpha& alpha,
                                                     const M& m, const X& x, const Along& along,
                                                     const Beta& beta, const Y& y) {
  static_assert(
      is_view_of_rank<ViewOf<M>, 2> && is_view_of_ranks<X, 1> && have_same_rank<X, Y>,
      VIEWKIT_IN_KERNEL(
          "apply_matrix") ": M must be a View of rank 2, and X and Y Views of the same rank");
  VIEWKIT_ASSERT_KERNEL_PRODUCT(VIEWKIT_IN_KERNEL("apply_matrix"), "M and X", "Y", M, X, Y);
  static_assert(
      may_apply<M, X, Y>,
      VIEWKIT_IN_KERNEL(
          "apply_matrix") ": M must turn the extents of X into those of Y along one axis");
  VIEWKIT_CHECK(
      can_apply(operand_of(m), x, along, y),
      VIEWKIT_IN_KERNEL(
          "apply_matrix") ": M must turn the extents of X into those of Y along the axis");
  if constexpr (may_be_alone<Crew>) {
    if (is_alone(crew)) return kernel_apply_matrix(OneThread(), alpha, m, x, along, beta, y);
  }

  const auto from = operand_of(x);
  const auto to = operand_of(y);
  const auto axis = static_cast<int>(along.axes[0]);
  // A slice spans the axis and the innermost of the others. In a GPU's team a thread takes a single
  // line, which it reads once. An axis past the rank has one index.
  constexpr bool is_one_slice = most_rank_of<Y> <= 2;
  constexpr bool by_lines = VIEWKIT_ON_DEVICE && !Crew::is_solo && !is_one_slice;
  const int innermost = is_column_major<Y> ? 0 : to.rank() - 1;
  const int across = by_lines || to.rank() == 1 ? max_rank
                     : axis != innermost        ? innermost
                                                : innermost + (is_column_major<Y> ? 1 : -1);

  using T = KernelElementOf<Y>;
  const auto matrix = operand_of(m).matrix();
  const GemmProblem<T, AccumulatorOf<T>, EntryOf<Y>> first{
      factor_for<ElementOf<Y>>(alpha),
      matrix.copied(),
      {pointer_of<const T>(x), matrix.columns, to.extent(across), from.stride(axis),
       from.stride(across)},
      factor_for<ElementOf<Y>>(beta),
      {pointer_of<EntryOf<Y>>(y), matrix.rows, to.extent(across), to.stride(axis),
       to.stride(across)},
      operand_of(m).is_conjugated};

  constexpr int height =
      by_lines && is_short<M, 0> ? static_cast<int>(fixed_extent<M, 0>) : tile_side<M, 0>;
  constexpr int width = by_lines || rank_of<Y> == 1 ? 1 : 4;
  if constexpr (is_one_slice) {
    share_product<height, width>(crew, first);
  } else {
    const auto slices = loops_over(from, to, 1U << axis | 1U << across);
    if constexpr (Crew::is_solo && has_compiled_kernel<std::remove_const_t<decltype(first)>>) {
      if (is_one_chain(first) &&
          slices.size() * first.m() * first.n() * first.k() >= InKernelTuning::least_slices_terms) {
        Axis axes[depth_of<Y>];
        list_axes(slices, axes);
        return cpu::multiply_slices(first.copied(), axes, depth_of<Y>);
      }
    }
    const auto multiply = [&](Index in_x, Index in_y) VIEWKIT_INLINED {
      serial_gemm<height, width>(first.displaced({0, in_x, in_y}));
    };
    if constexpr (Crew::is_solo) {
      slices.template for_each<false>(multiply);
    } else {
      crew.for_each(slices.size(), [&](Index step) VIEWKIT_INLINED {
        const ElementOffsets at = slices.divided(step);
        multiply(at.x, at.y);
      });
      crew.sync();
    }
  }
}

}  // namespace viewkit::detail
