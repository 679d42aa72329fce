// How one CPU thread adds all terms of a matrix to one sum: with the SIMD kernels of src/cpu/,
// through a buffer where the elements are strided or narrower than the terms.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/reduce/cpu_sums.hpp>
#include <viewkit/detail/reduce/sums.hpp>
#include <viewkit/detail/reduce/tuning.hpp>
#include <viewkit/detail/reduce/wide_block.hpp>

namespace viewkit::detail::reduce {

/// Where the `part`-th of `parts` near-equal pieces of `size` elements begins. Large pieces are
/// whole cache lines, so that every piece is as well aligned as the first.
inline Index piece_begin(Index size, Index part, Index parts) {
  const Index each = divide_up(size, parts);
  return lesser(size, part * (each < 1024 ? each : round_up(each, 64)));
}

template <class T>
Matrix<const T> as_row(const Vector<const T>& v) {
  return {v.data, 1, v.size, 0, v.stride};
}

/// What the SIMD kernels need to know of a SumRule's terms.
template <class Rule, class T>
cpu::RowTerms<RealOf<T>> row_terms(const Rule& rule, const Matrix<const T>& x,
                                   const Matrix<const T>& y) {
  return {real_parts(x), real_parts(Rule::operands == 2 ? y : Matrix<const T>{}), is_complex<T>,
          rule.conjugates, Rule::drops_signs};
}

/// For a sum of all elements, in which their order is free: transposes x and y if that makes their
/// rows contiguous, or else longer.
template <class X, class Y>
void choose_rows(Matrix<const X>& x, Matrix<const Y>& y) {
  if (x.rows == 1) return;
  const int along = (x.column_stride == 1) + (y.column_stride == 1);
  const int across = (x.row_stride == 1) + (y.row_stride == 1);
  if (x.columns == 1 || (along == across ? x.rows > x.columns : across > along))
    x = x.transposed(), y = y.transposed();
}

/// Calls visit(xs, ys, first row) for blocks of x and y, as Ts in contiguous rows or columns.
template <class T, int operands, class X, class Y, class Visit>
[[gnu::noinline]] void with_copied_blocks(const Matrix<const X>& x, const Matrix<const Y>& y,
                                          bool is_row_major, const Visit& visit) {
  WideBlock<T> left(is_row_major), right(is_row_major);
  left.for_each(x, y, [&](const auto& xs, const auto& ys, Index i) {
    const Matrix<const T> first = left.of(xs);
    visit(first, operands == 2 ? right.of(ys) : first, i);
  });
}

/// Calls visit(xs, ys) for parts of x and y, or of their transposes, as Ts in contiguous rows.
template <class T, int operands, class X, class Y, class Visit>
[[gnu::always_inline]] inline void with_contiguous_rows(Matrix<const X> x, Matrix<const Y> y,
                                                        const Visit& visit) {
  choose_rows(x, y);
  if constexpr (std::is_same_v<X, T> && std::is_same_v<Y, T>) {
    if (x.column_stride == 1 && y.column_stride == 1) return visit(x, y);
  }
  with_copied_blocks<T, operands>(x, y, /*is_row_major=*/true,
                                  [&](const auto& xs, const auto& ys, Index) { visit(xs, ys); });
}

/// Adds all terms one by one. For a rule with one operand, y is x.
template <class Rule, class Sum, class T>
void add_plainly(const Rule& rule, Sum& sum, Matrix<const T> x, Matrix<const T> y) {
  choose_rows(x, y);
  Sum local;
  for (Index i = 0; i < x.rows; ++i) {
    for (Index j = 0; j < x.columns; ++j) {
      const T xs[] = {x(i, j)}, ys[] = {y(i, j)};
      rule.add(local, xs, ys);
    }
  }
  sum.join(local);
}

template <class Sum>
struct PartOfSum {
  using type = Sum;
};
template <class Part>
struct PartOfSum<ComplexSum<Part>> {
  using type = Part;
};

/// The same for a SumRule, with the SIMD kernels if they take its type.
template <class Rule, class Sum, class X, class Y>
[[gnu::always_inline]] inline void add_terms(const Rule& rule, Sum& sum, const Matrix<const X>& x,
                                             const Matrix<const Y>& y) {
  using T = typename Rule::Element;
  if constexpr (is_binned<T>) {
    using Part = typename PartOfSum<Sum>::type;
    using Real =
        std::conditional_t<std::is_same_v<Part, CompensatedSum<double>>, double, Computed<T>>;
    using Wide = std::conditional_t<std::is_same_v<Real, RealOf<T>>, T,
                                    std::conditional_t<is_complex<T>, Complex<Real>, Real>>;
    const cpu::SumKernel<Part, Real>& kernel = cpu::sum_kernels();
    with_contiguous_rows<Wide, Rule::operands>(x, y, [&](const auto& xs, const auto& ys) {
      kernel.add_all(reinterpret_cast<Part*>(&sum), row_terms(rule, xs, ys));
    });
  } else {
    add_plainly(rule, sum, x, y);
  }
}

}  // namespace viewkit::detail::reduce
