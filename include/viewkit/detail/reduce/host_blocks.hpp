// How one CPU thread adds rows whose elements must be changed first: a block at a time, in a
// buffer.
#pragma once

#include <viewkit/detail/reduce/host_matrices.hpp>

namespace viewkit::detail::reduce {

/// One block of real numbers times complex ones, as two real products.
template <class T, class Sum, class X, class Y, class Block>
void add_rows_by_parts(Sum* sums, const Matrix<const X>& x, const Matrix<const Y>& y, Block& left,
                       Block& right, bool conjugates) {
  using Part = typename Sum::Part;
  const Products<Part, RealOf<T>> rule{};
  for (const bool is_imaginary : {false, true}) {
    const auto part = [&](const auto& narrow) {
      const T z = conjugate_if(is_complex<X> && conjugates, strictly_widened<T>(narrow));
      return is_imaginary ? z.imag() : z.real();
    };
    Part parts[Block::most_rows];
    if constexpr (is_complex<X>) {
      add_rows(rule, parts, left.of(x, part), right.of(y));
    } else {
      add_rows(rule, parts, left.of(x), right.of(y, part));
    }
    for (Index i = 0; i < x.rows; ++i)
      (is_imaginary ? sums[i].imaginary : sums[i].real).join(parts[i]);
  }
}

/// add_rows for operands that are narrower than the rule's. They are widened a block at a time.
template <class Rule, class Sum, class X, class Y, class T = typename Rule::Element>
void add_mixed_rows(const Rule& rule, Sum* sums, const Matrix<const X>& x,
                    const Matrix<const Y>& y) {
  constexpr bool has_parts = is_complex<LeftFactor<T, X>> != is_complex<RightFactor<T, X, Y>>;
  const bool is_row_major = suits_row_major(x);
  WideBlock<std::conditional_t<has_parts, RealOf<T>, T>> left(is_row_major), right(is_row_major);
  left.for_each(x, y, [&](const auto& xs, const auto& ys, Index i) {
    if constexpr (Rule::operands == 1) {
      const auto wide = left.of(xs);
      add_rows(rule, sums + i, wide, wide);
    } else if constexpr (!has_parts) {
      add_rows(rule, sums + i, left.of(xs), right.of(ys));
    } else {
      add_rows_by_parts<T>(sums + i, xs, ys, left, right, rule.conjugates);
    }
  });
}

}  // namespace viewkit::detail::reduce
