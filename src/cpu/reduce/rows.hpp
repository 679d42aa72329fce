// The kernels that add each row of a matrix to its own fast sum.
#pragma once

#include "cpu/reduce/chains.hpp"

namespace viewkit::detail::cpu {
namespace {

/// Several rows at once, which keeps more loads in flight.
template <class Simd, bool are_products, int parts, int rows, class Sum, class Real>
VIEWKIT_INLINE void add_some_rows(Sum* __restrict__ sums, const RowTerms<Real>& terms, Index i,
                                  Index ahead) {
  constexpr int width = Simd::lanes;
  const Matrix<const Real>&x = terms.x, &y = terms.y;
  const Index reals = parts * x.columns;
  for (Index j = 0; j < reals;) {
    const Chains<Simd, are_products, parts> empty(terms);
    Chains<Simd, are_products, parts> chains[] = {empty, empty, empty, empty};
    const auto add = [&](auto... count) VIEWKIT_INLINED {
#pragma GCC unroll 4
      for (int r = 0; r < rows; ++r) {
        const Real* const at = x.data + (i + r) * x.row_stride + j;
        prefetch(at, ahead);
        chains[r].add_from(at, are_products ? y.data + (i + r) * y.row_stride + j : at, count...);
      }
    };
    const Index end = lesser(j + chain_length * width, reals);
#pragma GCC unroll 1
    for (; j + width <= end; j += width) add();
    if (j < end) add(static_cast<int>(end - j));
    j = end;
#pragma GCC unroll 4
    for (int r = 0; r < rows; ++r) chains[r].add_lanes_to(sums + parts * (i + r));
  }
}

/// Rows too short to fill a vector. The compiler puts several of them in one if they have no gaps.
template <bool are_products, int columns, class Sum, class Real>
void add_short_rows(Sum* __restrict__ sums, const RowTerms<Real>& given) {
  if constexpr (columns > 1) {
    if (given.x.columns < columns) return add_short_rows<are_products, columns - 1>(sums, given);
  }
  const Matrix<const Real> x = given.x, y = given.y;
  const BitsOf<Real> kept = given.drops_signs ? FloatFormat<Real>::sign - 1 : ~BitsOf<Real>{0};
  const auto add = [&](Index begin, Index end, auto x_stride, auto y_stride) {
    for (Index i = begin; i < end; ++i) {
      Real terms[columns];
      for (int j = 0; j < columns; ++j) {
        const Real element = x.data[i * x_stride + j];
        terms[j] = are_products ? element * y.data[i * y_stride + j]
                                : bit_cast<Real>(bit_cast<BitsOf<Real>>(element) & kept);
      }
      sums[i].add(terms);
    }
  };
  if (x.row_stride == columns && y.row_stride == 0) {
    constexpr Index block = 64;
    for (Index first = 0; first < x.rows; first += block) {
      for (Index k = 0; k < block * columns; k += 64 / sizeof(Real)) {
        prefetch(x.data + first * columns + k);
      }
      add(first, lesser(first + block, x.rows), std::integral_constant<int, columns>(),
          std::integral_constant<int, 0>());
    }
  } else {
    add(0, x.rows, x.row_stride, y.row_stride);
  }
}

template <class Simd, bool are_products, int parts, class Sum, class Real>
[[gnu::noinline]] void add_rows_along(Sum* sums, const RowTerms<Real>& given) {
  const RowTerms<Real> terms = given.copied();
  const Matrix<const Real>& x = terms.x;
  if constexpr (parts == 1) {
    if (x.columns <= chain_length) return add_short_rows<are_products, chain_length>(sums, given);
  }
  const Index ahead = prefetch_distance<Real>(4, parts * x.columns, x.row_stride);
  Index i = 0;
  for (; i + 4 <= x.rows; i += 4)
    add_some_rows<Simd, are_products, parts, 4>(sums, terms, i, ahead);
  for (; i < x.rows; ++i) add_some_rows<Simd, are_products, parts, 1>(sums, terms, i, ahead);
}

/// A lane for each sum.
template <class Simd, bool are_products, bool shares_y, int parts, class Sum, class Real>
[[gnu::noinline]] void add_rows_across(Sum* __restrict__ sums, const RowTerms<Real>& given) {
  const RowTerms<Real> terms = given.copied();
  using Own = Chains<Simd, are_products, parts>;
  constexpr int width = Simd::lanes;
  const Matrix<const Real>&x = terms.x, &y = are_products ? terms.y : terms.x;
  const Index reals = parts * x.rows;
  const Index ahead = prefetch_distance<Real>(chain_length, reals, x.column_stride);
  for (Index first = 0; first < x.columns; first += chain_length) {
    const Index end = lesser(first + chain_length, x.columns);
    const auto add = [&](Index i, int rows, auto... count) VIEWKIT_INLINED {
      Own chains(terms);
      for (Index j = first; j < end; ++j) {
        const Real* const at = x.data + i + j * x.column_stride;
        const Real* const factors = y.data + j * y.column_stride;
        prefetch(at, ahead);
        chains.add(Simd::load(at, count...),
                   shares_y ? Own::repeated(factors) : Simd::load(factors + i, count...));
      }
      Real totals[width][1];
      const auto all = chains.totals();
      std::memcpy(totals, &all, sizeof all);
#pragma GCC unroll 1
      for (int r = 0; r < rows; ++r) sums[i + r].add(totals[r]);
    };
    Index i = 0;
    for (; i + width <= reals; i += width) add(i, width);
    if (const auto rest = static_cast<int>(reals - i)) add(i, rest, rest);
  }
}

template <class Simd, class Sum, class Real>
void add_along(Sum* sums, const RowTerms<Real>& terms) {
  with_kind_of(terms, [&](auto are_products, auto parts) {
    add_rows_along<Simd, are_products, parts>(sums, terms);
  });
}

template <class Simd, class Sum, class Real>
void add_across(Sum* sums, const RowTerms<Real>& terms) {
  with_kind_of(terms, [&](auto are_products, auto parts) {
    are_products&& terms.y.row_stride == 0
        ? add_rows_across<Simd, are_products, are_products, parts>(sums, terms)
        : add_rows_across<Simd, are_products, false, parts>(sums, terms);
  });
}

}  // namespace
}  // namespace viewkit::detail::cpu
