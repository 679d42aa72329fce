// serial::gemv and team::gemv. Short rows are plain sums, as in gemm; long ones are a fast dot.
#pragma once

#include <viewkit/detail/gemm/gemv.hpp>
#include <viewkit/detail/gemm/in_kernel.hpp>
#include <viewkit/detail/reduce/in_kernel.hpp>

namespace viewkit::detail {

/// A row for each thread and lane.
template <class Crew, class Problem>
KOKKOS_INLINE_FUNCTION void dot_rows(Crew crew, Problem problem) {
  using T = typename Problem::Accumulator;
  const LoopNest<1> terms{{}, problem.k(), problem.a.column_stride, problem.b.row_stride};
  crew.for_each(problem.m(), [&](Index i) {
    const T* const row = problem.a.row(i).data;
    const auto term = [&](Index x, Index y) VIEWKIT_INLINED {
      // A term conjugates its first factor.
      return reduce::product_term<reduce::FastSumOf<T>>(conjugate_if(!problem.conjugate_a, row[x]),
                                                        problem.b.data[y]);
    };
    problem.store(i, 0, reduce::fast_sum<T>(OneThread(), terms, term));
  });
}

/// A row for each thread, whose lanes share its terms.
template <class Member, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void share_terms(const Member& team, const Problem& problem) {
  using Sum = RegisterTile<typename Problem::Accumulator, 1, 1>;
  for_each_in(over_threads(team, static_cast<int>(problem.m())), [&](int i) {
    const auto row = problem.a.row(i);
    const Sum sum =
        reduce_over<Sum>(over_lanes(team, static_cast<int>(problem.k())), [&](int p, Sum& own) {
          own.at[0][0] += conjugate_if(problem.conjugate_a, row[p]) * problem.b(p, 0);
        });
    once_per_thread(team, [&] { problem.store(i, 0, sum.at[0][0]); });
  });
}

/// For a problem with one column.
template <int height, class Crew, class Problem>
KOKKOS_FORCEINLINE_FUNCTION void share_gemv(const Crew& crew, const Problem& problem) {
  const bool has_terms = !(problem.alpha == typename Problem::Accumulator(0));
  if (problem.k() > InKernelTuning::most_plain_terms && has_terms) {
    dot_rows(crew, problem.copied());
  } else if constexpr (Crew::is_solo || !VIEWKIT_ON_DEVICE) {
    return share_product<height, 1>(crew, problem);
  } else if (has_terms && problem.a.column_stride < problem.a.row_stride && vector_length() > 1 &&
             problem.k() > vector_length() && problem.m() <= INT_MAX) {
    share_terms(crew.team, problem);
  } else {
    crew.for_each(problem.m(), [&](Index i) {
      Problem row = problem;
      row.a = problem.a.block(i, 0, 1, problem.k());
      row.c = problem.c.block(i, 0, 1, 1);
      problem.k() > 0 && has_terms ? compute_tiles<1, 1>(row) : scale_c(row);
    });
  }
  crew.sync();
}

template <class Crew, class Alpha, class A, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void kernel_gemv([[maybe_unused]] const Crew& crew, const Alpha& alpha,
                                             const A& a, const X& x, const Beta& beta, const Y& y) {
  VIEWKIT_ASSERT_GEMV(VIEWKIT_IN_KERNEL("gemv"));
  VIEWKIT_ASSERT_BLAS_VIEW(VIEWKIT_IN_KERNEL("gemv"), "y", Y);
  static_assert(std::is_same_v<ElementOf<ViewOf<A>>, ElementOf<Y>> &&
                    std::is_same_v<ElementOf<X>, ElementOf<Y>>,
                VIEWKIT_IN_KERNEL("gemv") ": A and x must have the element type of y");
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("gemv") ": x must have one element for each column of A",
                         a, 1, x, 0);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("gemv") ": y must have one element for each row of A", a,
                         0, y, 0);
  if constexpr (may_be_alone<Crew>) {
    if (is_alone(crew)) return kernel_gemv(OneThread(), alpha, a, x, beta, y);
  }
  using T = KernelElementOf<Y>;
  auto matrix = operand_of(a).matrix();
  GemmProblem<T, T, EntryOf<Y>> problem{
      vector::factor_of<ElementOf<Y>>(alpha).get(),
      matrix.copied(),
      {pointer_of<const T>(x), matrix.columns, 1, stride_of(x, 0), 1},
      vector::factor_of<ElementOf<Y>>(beta).get(),
      {pointer_of<EntryOf<Y>>(y), matrix.rows, 1, stride_of(y, 0), 1},
      operand_of(a).is_conjugated};
  if constexpr (Crew::is_solo && is_short<A, 0> && is_short<A, 1>) {
    short_gemm(problem);
  } else {
    share_gemv<tile_side<Y, 0>>(crew, problem);
  }
}

}  // namespace viewkit::detail
