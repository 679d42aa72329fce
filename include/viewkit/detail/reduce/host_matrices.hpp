// How one CPU thread adds the rows of a matrix, or of the products of two, to a sum each.
#pragma once

#include <cstring>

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

/// A buffer that makes the rows of a block contiguous. Sixteen rows use whole cache lines of a
/// column-major matrix.
template <class T>
struct RowMajorTile {
  static constexpr Index rows = 16;
  static constexpr Index columns = 1024 / sizeof(T);

  alignas(64) char bytes[rows * columns * sizeof(T)];

  /// The block itself, unless it is column-major.
  Matrix<const T> of(const Matrix<const T>& block) {
    if (!is_column_major(block)) return block;
    for (Index j = 0; j < block.columns; ++j) {
      for (Index i = 0; i < block.rows; ++i)
        std::memcpy(bytes + (i * columns + j) * sizeof(T), &block(i, j), sizeof(T));
    }
    return {reinterpret_cast<const T*>(bytes), block.rows, block.columns, columns, 1};
  }
};

/// Whether reproducible sums are faster with a vector lane for each row than one after another.
template <class T>
bool suits_binned_lanes(const Matrix<const T>& x, const Matrix<const T>& y) {
  return x.rows >= 4 && x.columns > 0 &&
         (x.columns < binned_row || is_column_major(x) || is_column_major(y));
}

/// A complex term is one or two real terms in each part of its sum.
template <class Rule, class Sum, class T>
void add_binned_rows([[maybe_unused]] const Rule& rule, Sum* sums, const Matrix<const T>& x,
                     const Matrix<const T>& y) {
  constexpr Index parts = reals_in<T>;
  const cpu::BinnedRowsKernel<RealOf<T>>& kernel = cpu::sum_kernels();
  for (int part = 0; part < parts; ++part) {
    const Vector<BinnedSum> own{reinterpret_cast<BinnedSum*>(sums) + part, x.rows, parts};
    if constexpr (Rule::operands == 1) {
      kernel.add_rows(own, {part_of(x, part), {}});
    } else {
      kernel.add_rows(own, {part_of(x, 0), part_of(y, part)});
      if (parts == 2)
        kernel.add_rows(own, {part_of(x, 1), part_of(y, 1 - part), rule.conjugates == (part == 1)});
    }
  }
}

/// Adds each row to its sum. For a rule with one operand, y is x.
template <class Rule, class Sum, class T>
void add_rows(const Rule& rule, Sum* sums, const Matrix<const T>& x, const Matrix<const T>& y) {
  if constexpr (Rule::has_binned_rows) {
    if (suits_binned_lanes(x, y)) return add_binned_rows(rule, sums, x, y);
  }
  if constexpr (Rule::has_simd_rows) {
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
    const Matrix<const T> factors = Rule::operands == 2 ? y : Matrix<const T>{};
    // Long rows that share no operand are faster one at a time.
    const bool is_long = x.columns >= long_row && x.row_stride != 0 && factors.row_stride != 0;
    const bool has_dense_rows = x.column_stride == 1 && y.column_stride == 1;
    if (has_dense_rows && !is_long) return add_simd_rows(true, sums, x, factors, rule.conjugates);
    // A vector would be mostly empty if it ran across a few rows.
    const bool has_few_rows = x.rows * reals_in<T> <= 2;
    if (!has_dense_rows && x.row_stride == 1 && y.row_stride <= 1 && !has_few_rows)
      return add_simd_rows(false, sums, x, factors, rule.conjugates);
  }
  const bool is_along = x.rows == 1 || x.column_stride <= x.row_stride ||
                        (x.row_stride != 0 && y.column_stride <= y.row_stride);
  constexpr bool is_small = sizeof(Sum) <= 2 * small_sum_bytes;
  if (is_small ? !is_along || x.columns < 32 : x.columns < (Rule::operands == 2 ? 2 : 8)) {
    Index j = 0;
    for (; j + 4 <= x.columns; j += 4) add_columns<4>(rule, sums, x, y, j);
    for (; j < x.columns; ++j) add_columns<1>(rule, sums, x, y, j);
    return;
  }
  using Tile = RowMajorTile<T>;
  Tile x_tile, y_tile;
  const Index width = is_column_major(x) || is_column_major(y) ? Tile::columns : x.columns;
  for (Index i = 0; i < x.rows; i += Tile::rows) {
    for (Index j = 0; j < x.columns; j += width) {
      const Index rows = lesser(Tile::rows, x.rows - i), columns = lesser(width, x.columns - j);
      const auto xs = x_tile.of(x.block(i, j, rows, columns));
      const auto ys = Rule::operands == 2 ? y_tile.of(y.block(i, j, rows, columns)) : xs;
      for (Index r = 0; r < rows; ++r) rule.add_run(sums[i + r], xs.row(r), ys.row(r));
    }
  }
}

}  // namespace viewkit::detail::reduce
