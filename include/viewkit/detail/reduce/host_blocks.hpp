// How one CPU thread adds rows whose elements must be changed first: a block at a time, in a
// buffer.
#pragma once

#include <viewkit/detail/reduce/host_matrices.hpp>

namespace viewkit::detail::reduce {

/// A buffer for a block of an operand as Ts, in row-major or column-major order.
template <class T>
class WideBlock {
 public:
  static constexpr Index size = 16384 / sizeof(T);
  static constexpr Index most_rows = 128;

  template <class E>
  explicit WideBlock(const Matrix<const E>& x) : is_along_(is_along(x)) {}

  /// Calls visit(i, j, rows, columns) for blocks of x that fit, in the order of its memory.
  template <class E, class Visit>
  static void for_each(const Matrix<const E>& x, const Visit& visit) {
    if (x.columns == 0) return;
    const bool along = is_along(x);
    const Index width = lesser(x.columns, size / (!along ? most_rows : x.rows > 1 ? 4 : 1));
    const Index height = along ? lesser(most_rows, size / round_up(width, 16)) : most_rows;
    const Index down = divide_up(x.rows, height), across = divide_up(x.columns, width);
    for (Index outer = 0; outer < (along ? down : across); ++outer) {
      for (Index inner = 0; inner < (along ? across : down); ++inner) {
        const Index i = (along ? outer : inner) * height, j = (along ? inner : outer) * width;
        visit(i, j, lesser(height, x.rows - i), lesser(width, x.columns - j));
      }
    }
  }

  template <class E>
  Matrix<const T> of(const Matrix<const E>& x) {
    if constexpr (std::is_same_v<E, T>) {
      return x;
    } else if constexpr (is_complex<T>) {
      return of(x, [](const E& element) { return strictly_widened<T>(element); });
    } else {
      return filled(
          x, [&](const auto& lines, Index pitch) { cpu::widen(any_matrix(lines), at_, pitch); });
    }
  }

  template <class E, class Change>
  Matrix<const T> of(const Matrix<const E>& x, const Change& change) {
    return by_lines(x, [&](const Vector<const E>& line, T* to) {
      for (Index j = 0; j < line.size; ++j) to[j] = change(line[j]);
    });
  }

  /// store(line, to) makes the Ts of a line.
  template <class E, class Store>
  Matrix<const T> by_lines(const Matrix<const E>& x, const Store& store) {
    return filled(x, [&](const Matrix<const E>& lines, Index pitch) {
      for (Index i = 0; i < lines.rows; ++i) store(lines.row(i), at_ + i * pitch);
    });
  }

 private:
  /// The lines of a block follow memory, unless that would make them short.
  template <class E>
  static bool is_along(const Matrix<const E>& x) {
    constexpr Index enough = 8;
    if (lesser(x.rows, x.columns) < enough) return x.columns >= x.rows;
    return x.column_stride <= x.row_stride;
  }

  /// Rows that are all the same are copied once.
  template <class E, class Fill>
  Matrix<const T> filled(const Matrix<const E>& x, const Fill& fill) {
    const bool is_shared = x.row_stride == 0;
    const auto lines = is_shared ? x.block(0, 0, 1, x.columns) : is_along_ ? x : x.transposed();
    const Index pitch = round_up(lines.columns, 16);
    fill(lines, pitch);
    return is_shared || is_along_
               ? Matrix<const T>{at_, x.rows, x.columns, is_shared ? 0 : pitch, 1}
               : Matrix<const T>{at_, x.rows, x.columns, 1, pitch};
  }

  alignas(64) T at_[size];
  bool is_along_;
};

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
  using Block = WideBlock<std::conditional_t<has_parts, RealOf<T>, T>>;
  Block left(x), right(x);
  Block::for_each(x, [&](Index i, Index j, Index rows, Index columns) {
    const auto xs = x.block(i, j, rows, columns);
    const auto ys = y.block(i, j, rows, columns);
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
