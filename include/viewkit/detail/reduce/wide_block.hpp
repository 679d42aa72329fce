// A CPU thread's buffer for a block of an operand that the SIMD kernels cannot read as it lies.
#pragma once

#include <viewkit/detail/copy/cpu_conversions.hpp>
#include <viewkit/detail/reduce/float_bits.hpp>

namespace viewkit::detail::reduce {

/// The real parts of a matrix.
template <class T>
Matrix<const RealOf<T>> real_parts(const Matrix<const T>& x) {
  return {reinterpret_cast<const RealOf<T>*>(x.data), x.rows, x.columns, reals_in<T> * x.row_stride,
          reals_in<T> * x.column_stride};
}

/// A matrix with contiguous rows as one of reals, with a column for each part.
template <class T>
Matrix<const RealOf<T>> parts_as_columns(const Matrix<const T>& x) {
  return {real_parts(x).data, x.rows, reals_in<T> * x.columns, reals_in<T> * x.row_stride, 1};
}

/// Whether the rows of a copy of x should be contiguous, and not its columns. A copy follows
/// memory, unless that would make its lines short.
template <class E>
bool suits_row_major(const Matrix<const E>& x) {
  constexpr Index enough = 8;
  if (lesser(x.rows, x.columns) < enough) return x.columns >= x.rows;
  return x.column_stride <= x.row_stride;
}

/// Holds a block as Ts, in lines that are its rows or its columns.
template <class T>
class WideBlock {
 public:
  static constexpr Index size = 16384 / sizeof(T);
  static constexpr Index most_rows = 128;

  explicit WideBlock(bool is_row_major) : is_row_major_(is_row_major) {}

  /// Calls visit(block of x, block of y, first row) for blocks that fit, in the order of memory.
  template <class X, class Y, class Visit>
  void for_each(const Matrix<const X>& x, const Matrix<const Y>& y, const Visit& visit) const {
    if (x.rows == 0 || x.columns == 0) return;
    // A transposition needs enough rows to use whole cache lines.
    const Index least_rows = x.column_stride > x.row_stride || y.column_stride > 1 ? 16 : 4;
    const Index lines = lesser(x.rows, is_row_major_ ? least_rows : most_rows);
    // The hardware stops fetching one operand ahead while much more of the other is read.
    constexpr Index longest = 1024;
    const Index fitting = is_row_major_ ? size / 16 / lines * 16 : size / round_up(lines, 16);
    const Index width = lesser(x.columns, lesser(fitting, longest));
    const Index height = is_row_major_ ? lesser(most_rows, size / round_up(width, 16)) : most_rows;
    for (Index i = 0, j = 0; i < x.rows && j < x.columns;) {
      const Index rows = lesser(height, x.rows - i), columns = lesser(width, x.columns - j);
      visit(x.block(i, j, rows, columns), y.block(i, j, rows, columns), i);
      if (is_row_major_) {
        j += width;
        if (j >= x.columns) j = 0, i += height;
      } else {
        i += height;
        if (i >= x.rows) i = 0, j += width;
      }
    }
  }

  /// x as Ts in contiguous lines. That is x itself if it is so already.
  template <class E>
  Matrix<const T> of(const Matrix<const E>& x) {
    if constexpr (std::is_same_v<E, T>) {
      if (is_row_major_ ? x.column_stride == 1 : x.row_stride <= 1) return x;
    }
    return filled(x, [&](const Matrix<const E>& lines, Index pitch) { copy(lines, pitch); });
  }

  /// The same for change(element).
  template <class E, class Change>
  Matrix<const T> of(const Matrix<const E>& x, const Change& change) {
    return by_lines(x, [&](const Vector<const E>& line, T* to) {
      for (Index j = 0; j < line.size; ++j) to[j] = change(line[j]);
    });
  }

  /// The same where store(line, to) makes the Ts of a line.
  template <class E, class Store>
  Matrix<const T> by_lines(const Matrix<const E>& x, const Store& store) {
    return filled(x, [&](const Matrix<const E>& lines, Index pitch) {
      for (Index i = 0; i < lines.rows; ++i) store(lines.row(i), data() + i * pitch);
    });
  }

 private:
  T* data() { return reinterpret_cast<T*>(bytes_); }

  /// Rows that are all the same are copied once.
  template <class E, class Fill>
  Matrix<const T> filled(const Matrix<const E>& x, const Fill& fill) {
    const bool is_shared = x.row_stride == 0;
    const auto lines = is_shared ? x.block(0, 0, 1, x.columns) : is_row_major_ ? x : x.transposed();
    const Index pitch = round_up(lines.columns, 16);
    fill(lines, pitch);
    return is_shared || is_row_major_
               ? Matrix<const T>{data(), x.rows, x.columns, is_shared ? 0 : pitch, 1}
               : Matrix<const T>{data(), x.rows, x.columns, 1, pitch};
  }

  template <class E>
  void copy(const Matrix<const E>& lines, Index pitch) {
    if constexpr (is_floating<E> && !is_complex<T>) {
      cpu::widen(any_matrix(lines), data(), pitch);
    } else if constexpr (std::is_same_v<E, T> && alignof(T) == 8 && sizeof(T) == 8) {
      cpu::copy_to_rows(lines.template as<const double>(), reinterpret_cast<double*>(bytes_),
                        pitch);
    } else {
      if constexpr (is_floating<E> && is_complex<E> && sizeof(E) < sizeof(T)) {
        if (lines.column_stride == 1)
          return cpu::widen(any_matrix(parts_as_columns(lines)), parts_of(*data()), 2 * pitch);
      }
      for (Index i = 0; i < lines.rows; ++i) {
        for (Index j = 0; j < lines.columns; ++j)
          data()[i * pitch + j] = strictly_widened<T>(lines(i, j));
      }
    }
  }

  alignas(64) char bytes_[size * sizeof(T)];
  bool is_row_major_;
};

}  // namespace viewkit::detail::reduce
