// Householder reflections, I - weight v v^H. They are Hermitian, so each is its own inverse. Needs
// no Kokkos.
#pragma once

#include <viewkit/detail/solve/cpu_solves.hpp>

namespace viewkit::detail::solve {

/// The one that turns a vector into (image, 0, ..., 0). Its v is that vector, with `head` in place
/// of the first entry.
template <class T, class Real = RealOf<T>>
struct Reflector {
  T image;
  T head;
  Real weight;

  /// `square` is that of the vector's norm, and well inside the normal numbers.
  VIEWKIT_INLINE Reflector(const T& first, Real square) {
    const Real norm = square_root(square);
    Real modulus = 0;
    T phase = 1;
    if constexpr (is_complex<T>) {
      // An entry whose square underflows is lost in the rounding of the norm.
      if (squared_modulus(first) >= power_of_two<Real>(2 - FloatFormat<Real>::max_exponent)) {
        modulus = square_root(squared_modulus(first));
        phase = times_real(first, 1 / modulus);
      }
    } else {
      phase = first < 0 ? -1 : 1;
      modulus = phase * first;
    }
    image = times_real(phase, -norm);
    head = times_real(phase, norm + modulus);
    weight = 1 / (norm * (norm + modulus));
  }

  /// Reflects `width` columns of x from j on. `v` is a column with as many rows. Gives the squared
  /// norms of what is then below their first entries.
  template <int width, class Column, class X>
  VIEWKIT_INLINE void reflect(const Column& v, const X& x, int j, Real (&squares)[width]) const {
    const auto rows = static_cast<int>(x.rows);
    T dots[width];
    VIEWKIT_UNROLL
    for (int s = 0; s < width; ++s) dots[s] = conjugate_if(true, head) * x(0, j + s);
    add_in_chains(dots, 1, rows, [&](int i) VIEWKIT_INLINED {
      const T factor = conjugate_if(true, v(i, 0));
      VIEWKIT_UNROLL
      for (int s = 0; s < width; ++s) dots[s] += factor * x(i, j + s);
    });
    VIEWKIT_UNROLL
    for (int s = 0; s < width; ++s) {
      dots[s] = times_real(dots[s], weight);
      x(0, j + s) = minus_product(x(0, j + s), head, dots[s]);
      squares[s] = 0;
    }
    add_in_chains(squares, 1, rows, [&](int i) VIEWKIT_INLINED {
      const T factor = v(i, 0);
      T row[width];
      VIEWKIT_UNROLL
      for (int s = 0; s < width; ++s) row[s] = minus_product(x(i, j + s), factor, dots[s]);
      VIEWKIT_UNROLL
      for (int s = 0; s < width; ++s) {
        x(i, j + s) = row[s];
        squares[s] += squared_modulus(row[s]);
      }
    });
  }

  /// Reflects every column on the calling thread. Returns the longest below its first entry.
  template <int width, class Integer>
  VIEWKIT_INLINE Heaviest<Real> reflect_all(const Matrix<T, Integer>& v,
                                            const Matrix<T, Integer>& x) const {
#if !VIEWKIT_ON_DEVICE
    if constexpr (!is_complex<T> && std::is_same_v<Integer, Index>) {
      if (x.column_stride == 1 && x.columns >= CpuTuning::least_reflected_columns &&
          x.rows * x.columns >= CpuTuning::least_reflected_entries)
        return cpu::solve_kernels().of<T>().reflect(head, weight, v, x);
    }
#endif
    Heaviest<Real> longest;
    const auto take = [&](int j, auto& squares) VIEWKIT_INLINED {
      reflect(v, x, j, squares);
      VIEWKIT_UNROLL
      for (const Real square : squares) longest.offer(weight_of(square), j++);
    };
    Real tile[width], single[1];
    int j = 0;
    for (; width > 1 && j + width <= x.columns; j += width) take(j, tile);
    for (; j < x.columns; ++j) take(j, single);
    return longest;
  }
};

/// The sum of the squared moduli in a row.
template <class Row>
VIEWKIT_INLINE auto squared_norm(const Row& row) {
  decltype(squared_modulus(row(0, 0))) sum[] = {0};
  add_in_chains(sum, 0, static_cast<int>(row.columns),
                [&](int j) VIEWKIT_INLINED { sum[0] += squared_modulus(row(0, j)); });
  return sum[0];
}

/// Reflects the row (first, rest) from the right, in the row v = (1, tail). With `is_conjugated`
/// it is the transpose of a column that is reflected from the left.
template <class T, class Row>
VIEWKIT_INLINE void reflect_row(T& first, const Row& rest, const Row& tail, bool is_conjugated) {
  T dot = first;
  for (int j = 0; j < tail.columns; ++j)
    dot += rest(0, j) * conjugate_if(!is_conjugated, tail(0, j));
  dot = times_real(dot, 2 / (1 + squared_norm(tail)));
  first += times_real(dot, -1);
  for (int j = 0; j < tail.columns; ++j)
    rest(0, j) = minus_product(rest(0, j), dot, conjugate_if(is_conjugated, tail(0, j)));
}

}  // namespace viewkit::detail::solve
