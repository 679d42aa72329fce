// The kernels that add each row of a matrix to its own fast sum. As in fast.hpp, at most eight
// terms are added in their own precision.
#pragma once

#include "cpu/arch/prefetch.hpp"
#include "cpu/gemm/simd.hpp"
#include "cpu/reduce/simd.hpp"

namespace viewkit::detail::cpu {
namespace {

inline constexpr int row_chain_length = 8;

/// A short sum in each lane. With 2 `parts`, two neighbouring lanes hold a complex number.
template <class Simd, bool are_products, int parts>
class Chains {
  using Pack = typename Simd::Pack;
  using EachLane = std::make_index_sequence<Simd::lanes>;

 public:
  VIEWKIT_INLINE void add(Pack x, [[maybe_unused]] Pack y) {
    if constexpr (are_products) {
      direct_ = Simd::multiply_add(x, y, direct_);
      if constexpr (parts == 2) crossed_ = Simd::multiply_add(x, with_parts<1, 0>(y), crossed_);
    } else {
      direct_ += x;
    }
  }

  /// The imaginary part of a number's conjugate times itself is exactly 0.
  VIEWKIT_INLINE Pack totals([[maybe_unused]] bool conjugates) const {
    if constexpr (are_products && parts == 2) {
      const Pack signs = broadcast_pair<Simd>(conjugates ? 1 : -1, conjugates ? -1 : 1);
      return blended(direct_, with_parts<1, 0>(crossed_), EachLane()) +
             signs * blended(with_parts<1, 0>(direct_), crossed_, EachLane());
    }
    return direct_;
  }

  /// One number in all lanes.
  VIEWKIT_INLINE static Pack repeated(const typename Simd::Real* number) {
    return parts == 1 ? Simd::broadcast(*number)
                      : broadcast_pair<Simd>(number[0], number[parts - 1]);
  }

 private:
  Pack direct_ = {};
  Pack crossed_ = {};
};

/// Several rows at once, which keeps more loads in flight.
template <class Simd, bool are_products, int parts, int rows, class Sum, class Real>
VIEWKIT_INLINE void add_some_rows(Sum* __restrict__ sums, const RowTerms<Real>& terms, Index i,
                                  Index ahead) {
  constexpr int width = Simd::lanes;
  const Matrix<const Real>&x = terms.x, &y = terms.y;
  const Index reals = parts * x.columns;
  for (Index j = 0; j < reals;) {
    Chains<Simd, are_products, parts> chains[rows];
    const auto add = [&](auto... count) VIEWKIT_INLINED {
#pragma GCC unroll 4
      for (int r = 0; r < rows; ++r) {
        const Real* const at = x.data + (i + r) * x.row_stride + j;
        prefetch(at, ahead);
        chains[r].add(
            Simd::load(at, count...),
            Simd::load(are_products ? y.data + (i + r) * y.row_stride + j : at, count...));
      }
    };
    const Index end = lesser(j + row_chain_length * width, reals);
#pragma GCC unroll 1
    for (; j + width <= end; j += width) add();
    if (j < end) add(static_cast<int>(end - j));
    j = end;
#pragma GCC unroll 4
    for (int r = 0; r < rows; ++r) {
      const auto pair = fold_to_pair<double, width>(chains[r].totals(terms.negates), plus);
      add_total(sums[parts * (i + r)], parts == 1 ? pair[0] + pair[1] : pair[0]);
      if constexpr (parts == 2) add_total(sums[2 * (i + r) + 1], pair[1]);
    }
  }
}

/// Rows too short to fill a vector. The compiler puts several of them in one if they have no gaps.
template <bool are_products, int columns, class Sum, class Real>
void add_short_rows(Sum* __restrict__ sums, Matrix<const Real> x, Matrix<const Real> y) {
  if constexpr (columns > 1) {
    if (x.columns < columns) return add_short_rows<are_products, columns - 1>(sums, x, y);
  }
  const auto add = [&](Index begin, Index end, auto x_stride, auto y_stride) {
    for (Index i = begin; i < end; ++i) {
      Real terms[columns];
      for (int j = 0; j < columns; ++j) {
        terms[j] = x.data[i * x_stride + j];
        if constexpr (are_products) terms[j] *= y.data[i * y_stride + j];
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
void add_rows_along(Sum* sums, RowTerms<Real> terms) {
  const Matrix<const Real>& x = terms.x;
  if constexpr (parts == 1) {
    if (x.columns <= row_chain_length)
      return add_short_rows<are_products, row_chain_length>(sums, x, terms.y);
  }
  const Index ahead = prefetch_distance<Real>(4, parts * x.columns, x.row_stride);
  Index i = 0;
  for (; i + 4 <= x.rows; i += 4)
    add_some_rows<Simd, are_products, parts, 4>(sums, terms, i, ahead);
  for (; i < x.rows; ++i) add_some_rows<Simd, are_products, parts, 1>(sums, terms, i, ahead);
}

/// A lane for each sum.
template <class Simd, bool are_products, bool shares_y, int parts, class Sum, class Real>
void add_rows_across(Sum* __restrict__ sums, RowTerms<Real> terms) {
  using Own = Chains<Simd, are_products, parts>;
  constexpr int width = Simd::lanes;
  const Matrix<const Real>&x = terms.x, &y = are_products ? terms.y : terms.x;
  const Index reals = parts * x.rows;
  const Index ahead = prefetch_distance<Real>(row_chain_length, reals, x.column_stride);
  for (Index first = 0; first < x.columns; first += row_chain_length) {
    const Index end = lesser(first + row_chain_length, x.columns);
    const auto add = [&](Index i, int rows, auto... count) VIEWKIT_INLINED {
      Own chains;
      for (Index j = first; j < end; ++j) {
        const Real* const at = x.data + i + j * x.column_stride;
        const Real* const factors = y.data + j * y.column_stride;
        prefetch(at, ahead);
        chains.add(Simd::load(at, count...),
                   shares_y ? Own::repeated(factors) : Simd::load(factors + i, count...));
      }
      Real totals[width][1];
      const auto all = chains.totals(terms.negates);
      std::memcpy(totals, &all, sizeof all);
#pragma GCC unroll 1
      for (int r = 0; r < rows; ++r) sums[i + r].add(totals[r]);
    };
    Index i = 0;
    for (; i + width <= reals; i += width) add(i, width);
    if (const auto rest = static_cast<int>(reals - i)) add(i, rest, rest);
  }
}

template <class Simd, int parts, class Sum, class Real>
void add_along(Sum* sums, const RowTerms<Real>& terms) {
  terms.y.data ? add_rows_along<Simd, true, parts>(sums, terms)
               : add_rows_along<Simd, false, parts>(sums, terms);
}

template <class Simd, int parts, class Sum, class Real>
void add_across(Sum* sums, const RowTerms<Real>& terms) {
  if (!terms.y.data) return add_rows_across<Simd, false, false, parts>(sums, terms);
  terms.y.row_stride == 0 ? add_rows_across<Simd, true, true, parts>(sums, terms)
                          : add_rows_across<Simd, true, false, parts>(sums, terms);
}

}  // namespace
}  // namespace viewkit::detail::cpu
