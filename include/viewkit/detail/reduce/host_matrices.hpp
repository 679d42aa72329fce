// How one CPU thread adds the rows of a matrix, or of the products of two, to a sum each.
#pragma once

#include <viewkit/detail/reduce/rules.hpp>

namespace viewkit::detail::reduce {

/// Down `count` columns at a time, for sums that are cheap to add to.
template <int count, class Rule, class Sum, class T>
void add_columns(const Rule& rule, Sum* __restrict__ sums, Matrix<const T> x, Matrix<const T> y,
                 Index j) {
  for (Index i = 0; i < x.rows; ++i) {
    T xs[count];
    T ys[count];
    for (int k = 0; k < count; ++k) xs[k] = x(i, j + k), ys[k] = y(i, j + k);
    rule.add(sums[i], xs, ys);
  }
}

template <class T>
bool is_column_major(const Matrix<const T>& x) {
  return x.rows > 1 && x.columns > 1 && x.row_stride != 0 && x.row_stride < x.column_stride;
}

/// Whether reproducible sums are faster with a vector lane for each row than one after another.
template <class T>
bool suits_binned_lanes(const Matrix<const T>& x, const Matrix<const T>& y) {
  return x.rows * reals_in<T> >= 4 && x.columns > 0 &&
         (x.columns < binned_row || is_column_major(x) || is_column_major(y));
}

/// Where one band of outputs goes.
template <class Results>
struct Outputs {
  const Results& results;
  Index first;
  Index stride;
};

/// With `takes_root`, stores the root of each sum's real part.
template <class Rule, class Out, class T>
bool ran_rounding_kernel(const Rule& rule, const Outputs<Rounded<Out>>& to,
                         const Matrix<const T>& x, const Matrix<const T>& y, bool takes_root) {
  const cpu::BinnedRowsKernel<RealOf<T>>& kernel = cpu::sum_kernels();
  return !to.results.unrounded && x.columns <= cpu::most_rounded_terms &&
         suits_binned_lanes(x, y) &&
         kernel.round_rows({parts_of(to.results.out[to.first]), x.rows, reals_in<Out> * to.stride},
                           row_terms(rule, x, y), takes_root);
}

/// Computes and stores rows that are whole sums, if a kernel can. A short reproducible sum is
/// mostly rounding, which vectors do faster than BinnedSums. Rules may overload it.
template <class Rule, class Results, class X, class Y>
bool stored_rows([[maybe_unused]] const Rule& rule, [[maybe_unused]] const Outputs<Results>& to,
                 [[maybe_unused]] const Matrix<const X>& x,
                 [[maybe_unused]] const Matrix<const Y>& y) {
  using T = typename Rule::Element;
  if constexpr (Rule::has_binned_rows && std::is_same_v<Results, Rounded<T>> &&
                std::is_same_v<X, T> && std::is_same_v<Y, T>) {
    return ran_rounding_kernel(rule, to, x, y, /*takes_root=*/false);
  } else {
    return false;
  }
}

/// Adds each row with a cpu::RowsKernel. Returns false, with nothing added, for rows that are
/// faster in another way.
template <class Rule, class Sum, class T>
bool added_simd_rows(const Rule& rule, Sum* sums, const Matrix<const T>& x,
                     const Matrix<const T>& y) {
  using Part = FastSumOf<RealOf<T>>;
  const cpu::RowsKernel<Part, RealOf<T>>& kernel = cpu::sum_kernels();
  const auto add = [&](bool is_along, Index i, const auto& xs, const auto& ys) {
    (is_along ? kernel.add_along : kernel.add_across)(reinterpret_cast<Part*>(sums + i),
                                                      row_terms(rule, xs, ys));
  };
  if (x.column_stride == 1 && y.column_stride == 1) {
    const bool shares_operand = x.row_stride == 0 || y.row_stride == 0;
    if (x.columns >= long_row && !shares_operand) return false;
    add(/*is_along=*/true, 0, x, y);
    return true;
  }
  if (x.rows * reals_in<T> <= 2) return false;  // A vector across them would be mostly empty.
  if (x.row_stride == 1 && y.row_stride <= 1) {
    add(/*is_along=*/false, 0, x, y);
  } else {
    if (x.columns < 8) return false;  // A copy would not pay.
    const bool is_along = suits_row_major(x) || x.row_stride == 0;
    with_copied_blocks<T, Rule::operands>(
        x, y, is_along, [&](const auto& xs, const auto& ys, Index i) { add(is_along, i, xs, ys); });
  }
  return true;
}

/// Adds each row to its sum. For a rule with one operand, y is x.
template <class Rule, class Sum, class T>
void add_rows(const Rule& rule, Sum* sums, const Matrix<const T>& x, const Matrix<const T>& y) {
  if constexpr (Rule::has_binned_rows) {
    if (suits_binned_lanes(x, y)) {
      const cpu::BinnedRowsKernel<RealOf<T>>& kernel = cpu::sum_kernels();
      return kernel.add_rows(reinterpret_cast<BinnedSum*>(sums), row_terms(rule, x, y));
    }
  } else if constexpr (Rule::has_simd_rows) {
    // The kernels take a shared operand as their second, and conj(x) y is conj(conj(y) x).
    if (x.row_stride == 0 && y.row_stride != 0) {
      const auto conjugate_sums = [&] {
        if constexpr (is_complex<T>) {
          for (Index i = 0; rule.conjugates && i < x.rows; ++i) sums[i].imaginary.negate();
        }
      };
      conjugate_sums();
      add_rows(rule, sums, y, x);
      return conjugate_sums();
    }
    if (added_simd_rows(rule, sums, x, y)) return;
  }
  if constexpr (!Rule::has_binned_rows) {
    const bool is_along = x.rows == 1 || x.column_stride <= x.row_stride ||
                          (x.row_stride != 0 && y.column_stride <= y.row_stride);
    if (x.columns < 32 || (!is_along && sizeof(Sum) <= 2 * small_sum_bytes)) {
      Index j = 0;
      for (; j + 4 <= x.columns; j += 4) add_columns<4>(rule, sums, x, y, j);
      for (; j < x.columns; ++j) add_columns<1>(rule, sums, x, y, j);
      return;
    }
  }
  // Rows that share cache lines take turns.
  const Index width = is_column_major(x) || is_column_major(y) ? layer_terms : x.columns;
  for (Index j = 0; j < x.columns; j += width) {
    const Index columns = lesser(width, x.columns - j);
    for (Index i = 0; i < x.rows; ++i)
      rule.add_all(sums[i], x.block(i, j, 1, columns), y.block(i, j, 1, columns));
  }
}

}  // namespace viewkit::detail::reduce
