// Householder reflections. Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/cpu_solves.hpp>
#include <viewkit/detail/solve/tiles.hpp>

namespace viewkit::detail::solve {

/// I - weight v v^H, where `head` stands for the first entry of v.
template <class T>
struct Reflector {
  using Real = RealOf<T>;

  T head;
  T weight;

  /// The real number that a vector of this norm and first entry becomes, as in LAPACK.
  VIEWKIT_INLINE static Real image(const T& first, Real norm) {
    return real_part(first) < 0 ? norm : -norm;
  }

  /// The one that turns its own v into (image, 0, ..., 0). The square of that is a normal number.
  VIEWKIT_INLINE static Reflector onto(Real image, const T& first) {
    const T head = first - T(image), product = times_real(head, -image);
    if constexpr (is_complex<T>) {
      return {head, reciprocal_of(product).times(T(1))};
    } else {
      return {head, 1 / product};
    }
  }

  /// Reflects a tile of x. Gives the squared norms of what is then below its first row, if asked.
  template <bool measures, int width, class Lanes, class V, class X>
  VIEWKIT_INLINE void reflect_tile(const Lanes& lanes, const V& v, const X& x, int j,
                                   Real (&squares)[width]) const {
    struct Pair {
      T v, x;
    };
    const auto rows = static_cast<int>(x.rows);
    const auto read = [&](int i, int s) VIEWKIT_INLINED { return Pair{v(i, 0), x(i, j + s)}; };
    T dots[width];
    unrolled(0, width, [&](int s) VIEWKIT_INLINED {
      dots[s] = lanes.rank == 0 ? conjugate_if(true, head) * x(0, j + s) : T(0);
    });
    add_over_rows(lanes, 1, rows, dots, read, [&](int, int s, const Pair& pair) VIEWKIT_INLINED {
      dots[s] += conjugate_if(true, pair.v) * pair.x;
    });
    unrolled(0, width, [&](int s) VIEWKIT_INLINED {
      dots[s] = sum_over(lanes, dots[s]) * weight;
      if (lanes.rank == 0) x(0, j + s) = minus_product(x(0, j + s), head, dots[s]);
      squares[s] = 0;
    });
    add_over_rows(lanes, 1, rows, squares, read,
                  [&](int i, int s, const Pair& pair) VIEWKIT_INLINED {
                    const T entry = x(i, j + s) = minus_product(pair.x, pair.v, dots[s]);
                    if constexpr (measures) squares[s] += squared_modulus(entry);
                  });
    if constexpr (measures)
      unrolled(0, width, [&](int s) VIEWKIT_INLINED { squares[s] = sum_over(lanes, squares[s]); });
  }

  /// Reflects the columns of x, and syncs.
  template <class Crew, class V, class Integer>
  VIEWKIT_INLINE void reflect(const Crew& crew, const V& v, const Matrix<T, Integer>& x) const {
    if (Heaviest<Real> unused; ran_on_simd<Crew>(v, x, /*measures=*/false, unused)) return;
    for_each_tile(crew, x.rows, x.columns,
                  [&](const auto& lanes, int j, auto width) VIEWKIT_INLINED {
                    Real squares[decltype(width)::value];
                    reflect_tile<false>(lanes, v, x, j, squares);
                  });
    crew.sync();
  }

  /// Reflects x and `others`. Returns x's longest column below the first row, with its squared
  /// norm. To add the norms up anew costs less than to guard an update against cancellation.
  template <class Crew, class Entries>
  VIEWKIT_INLINE Heaviest<Real> reflect_and_measure(const Crew& crew, const Entries& v,
                                                    const Entries& x, const Entries& others) const {
    if constexpr (Crew::is_solo) reflect(crew, v, others);
    if (Heaviest<Real> longest; ran_on_simd<Crew>(v, x, /*measures=*/true, longest)) return longest;
    const auto count = static_cast<int>(x.columns);
    const auto take = [&](const auto& lanes, int j, auto width, auto& best) VIEWKIT_INLINED {
      Real squares[decltype(width)::value];
      const bool is_other = !Crew::is_solo && j >= count;
      reflect_tile<true>(
          lanes, v, is_other ? others.block(0, j - count, x.rows, 1) : x.block(0, j, x.rows, 1), 0,
          squares);
      VIEWKIT_UNROLL
      for (const Real square : squares) best.offer(is_other ? 0 : weight_of(square), j++);
    };
    return heaviest_of_tiles<Heaviest<Real>>(crew, x.rows,
                                             count + (Crew::is_solo ? 0 : others.columns), take);
  }

 private:
  template <class Crew, class V, class Integer>
  VIEWKIT_INLINE bool ran_on_simd([[maybe_unused]] const V& v,
                                  [[maybe_unused]] const Matrix<T, Integer>& x,
                                  [[maybe_unused]] bool measures,
                                  [[maybe_unused]] Heaviest<Real>& longest) const {
#if !VIEWKIT_ON_DEVICE
    if constexpr (Crew::is_solo && std::is_floating_point_v<T> && std::is_same_v<Integer, Index>) {
      const bool by_rows = x.column_stride == 1 && x.columns >= CpuTuning::least_reflected_columns;
      if ((by_rows || (x.row_stride == 1 && v.row_stride == 1)) &&
          x.rows * x.columns >= CpuTuning::least_reflected_entries) {
        longest = cpu::solve_kernels().of<T>().reflect(
            {head, weight, v.template as<const T>(), x, measures});
        return true;
      }
    }
#endif
    return false;
  }
};

/// The sum of the squared moduli in a row.
template <class Row>
VIEWKIT_INLINE auto squared_norm(const Row& row) {
  decltype(squared_modulus(row(0, 0))) sum[] = {0};
  add_in_chains(sum, static_cast<int>(row.columns),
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
