// gemv, from the descriptors on: a dot along the rows of A, and gemm's way of updating an entry.
#pragma once

#include <viewkit/detail/gemm/operand.hpp>
#include <viewkit/detail/reduce/along.hpp>
#include <viewkit/detail/vector/factor.hpp>

#define VIEWKIT_ASSERT_GEMV(function)                                                    \
  static_assert(detail::is_view_of_rank<detail::ViewOf<A>, 2>,                           \
                function ": A must be a View of rank 2");                                \
  static_assert(detail::is_view_of_rank<X, 1>, function ": x must be a View of rank 1"); \
  static_assert(detail::is_view_of_rank<Y, 1>, function ": y must be a View of rank 1"); \
  static_assert(detail::is_writable<Y>, function ": y must not have const elements");    \
  using Number = detail::AccumulatorOf<detail::ElementOf<Y>>;                            \
  VIEWKIT_ASSERT_FACTOR(function, "alpha", Alpha, Number);                               \
  VIEWKIT_ASSERT_FACTOR(function, "beta", Beta, Number)

namespace viewkit::detail {

/// y = alpha sum + beta y.
template <class T, class Entry>
struct GemvResults {
  vector::Factor<T> alpha;
  vector::Factor<T> beta;
  Entry* y;

  template <class Sum>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Displacement& at, const Sum& sum) const {
    const GemmProblem<T, T, Entry> factors{alpha.get(), {}, {}, beta.get(), {}};
    factors.finish(y[at.out], factors.alpha == T(0) ? T(0) : reduce::value_of<T>(sum));
  }

  /// The factors are read and told apart first, so that a compiler can vectorise the loops.
  template <class Sum>
  friend void store_neighbours(const GemvResults& results, const Displacement& origin,
                               const Displacement&, const Sum* __restrict__ sums, Index count) {
    const GemmProblem<T, T, Entry> factors{results.alpha.get(), {}, {}, results.beta.get(), {}};
    Entry* const entries = results.y + origin.out;
    if (factors.alpha == T(0)) {
      for (Index i = 0; i < count; ++i) factors.finish(entries[i], T(0));
    } else if (factors.reads_c()) {  // NOLINT(bugprone-branch-clone)
      for (Index i = 0; i < count; ++i) factors.finish(entries[i], reduce::value_of<T>(sums[i]));
    } else {
      for (Index i = 0; i < count; ++i) factors.finish(entries[i], reduce::value_of<T>(sums[i]));
    }
  }
};

/// The elements of A and x widen to T.
template <class T, class Entry = T, class A = T, class X = T>
struct GemvProblem {
  GemvResults<T, Entry> results;
  Matrix<const A> a;
  Vector<const X> x;
  Index y_stride;
  bool conjugate_a;
};

/// Where k is 0 an infinite alpha must not reach y, and where alpha is 0 nothing need be read.
template <class Alpha, class A, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION auto gemv_problem(const Alpha& alpha, const OperandView<A>& a,
                                              const X& x, const Beta& beta, const Y& y) {
  using Number = AccumulatorOf<ElementOf<Y>>;
  using T = KernelType<Number>;
  const auto ys = vector_of<WrittenAs<Y>>(y);
  GemvProblem<T, WrittenAs<Y>, KernelElementOf<std::decay_t<A>>, KernelElementOf<X>> problem{
      {vector::factor_of<Number>(alpha), vector::factor_of<Number>(beta), ys.data},
      a.matrix(),
      vector_of<const KernelElementOf<X>>(x),
      ys.stride,
      a.is_conjugated};
  if (problem.a.columns == 0) problem.results.alpha = {T(0)};
  if (!is_view<Alpha> && problem.results.alpha.number == T(0)) problem.a.columns = 0;
  return problem;
}

/// Does not block.
template <class Exec, class T, class Entry = T, class A = T, class X = T>
void run_gemv(const Exec& exec, const GemvProblem<T, Entry, A, X>& problem) {
  const Matrix<const A>& a = problem.a;
  const Shape matrix{2, {a.rows, a.columns}, {a.row_stride, a.column_stride}};
  const Shape repeated_x{2, {a.rows, a.columns}, {0, problem.x.stride}};
  reduce::reduce_axes<reduce::AxesForm::matrix_vector>(
      exec, "viewkit::gemv", reduce::Products<reduce::FastSumOf<T>, T>{{}, problem.conjugate_a},
      reduce::axes_problem<A, X>({a.data, matrix}, {problem.x.data, repeated_x}, 1 << 1,
                                 {1, {a.rows}, {problem.y_stride}}),
      problem.results);
}

VIEWKIT_FOR_SCALARS(extern template, run_gemv)

}  // namespace viewkit::detail
