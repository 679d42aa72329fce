// Householder reflections. Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/cpu_solves.hpp>
#include <viewkit/detail/solve/scaling.hpp>

namespace viewkit::detail::solve {

/// I - tau v v^H, where `head` takes the place of the first entry of v.
template <class T>
struct Reflector {
  using Real = RealOf<T>;

  T head;
  T tau;

  /// LAPACK's beta: the real first entry of a vector of this norm after its reflection.
  VIEWKIT_INLINE static Real beta(const T& first, Real norm) {
    return choose(real_part(first) < Real(0), norm, -norm);
  }

  /// The reflector that maps its own v to (beta, 0, ..., 0). beta^2 must be a normal number.
  VIEWKIT_INLINE static Reflector onto(Real beta, const T& first) {
    const T head = first - T(beta), product = times_real(head, -beta);
    if constexpr (is_complex<T>) {
      return {head, reciprocal_of(product).times(T(1))};
    } else {
      return {head, 1 / product};
    }
  }

  /// Reflects a tile of x. With `measures`, also gives its columns' squared norms below row 0.
  template <bool measures, int width, class Lanes, class V, class X>
  VIEWKIT_INLINE void reflect_tile(const Lanes& lanes, const V& v, const X& x, int j,
                                   Real (&squares)[width]) const {
    const auto rows = static_cast<int>(x.rows);
    const auto read = [&](int i, int s) VIEWKIT_INLINED { return Pair<T>{x(i, j + s), v(i, 0)}; };
    T dots[width];
    unrolled(0, width, [&](int s) VIEWKIT_INLINED {
      dots[s] = lanes.rank == 0 ? conjugate(head) * x(0, j + s) : T(0);
    });
    const auto add = [&](int, int s, const Pair<T>& row) VIEWKIT_INLINED {
      dots[s] = plus_product(dots[s], conjugate(row.y), row.x);
    };
    for_each_row<width>(lanes, 1, rows, read, add, dots);
    unrolled(0, width, [&](int s) VIEWKIT_INLINED {
      dots[s] = sum_over(lanes, dots[s]) * tau;
      if (lanes.rank == 0) x(0, j + s) = minus_product(x(0, j + s), head, dots[s]);
      squares[s] = 0;
    });
    const auto update = [&](int i, int s, const Pair<T>& row) VIEWKIT_INLINED {
      x(i, j + s) = minus_product(row.x, row.y, dots[s]);
      if constexpr (measures) squares[s] += squared_modulus(x(i, j + s));
    };
    if constexpr (measures) {
      for_each_row<width>(lanes, 1, rows, read, update, squares);
      unrolled(0, width, [&](int s) VIEWKIT_INLINED { squares[s] = sum_over(lanes, squares[s]); });
    } else {
      for_each_row<width>(lanes, 1, rows, read, update);
    }
  }

  /// Reflects the columns of x, and syncs.
  template <class Crew, class V, class Integer>
  VIEWKIT_INLINE void reflect(const Crew& crew, const V& v, const Matrix<T, Integer>& x) const {
    if (ArgMax<Real> unused; ran_on_simd<Crew>(v, x, /*measures=*/false, unused)) return;
    for_each_tile(crew, x.rows, x.columns,
                  [&](const auto& lanes, int j, auto width) VIEWKIT_INLINED {
                    Real squares[decltype(width)::value];
                    reflect_tile<false>(lanes, v, x, j, squares);
                  });
    crew.sync();
  }

  /// Reflects x and `others`. Returns x's longest column below the first row, with its squared
  /// norm. Recomputing the norms is cheaper than guarding a downdate against cancellation.
  template <class Crew, class Entries>
  VIEWKIT_INLINE ArgMax<Real> reflect_and_measure(const Crew& crew, const Entries& v,
                                                  const Entries& x, const Entries& others) const {
    if constexpr (Crew::is_solo) reflect(crew, v, others);
    if (ArgMax<Real> longest; ran_on_simd<Crew>(v, x, /*measures=*/true, longest)) return longest;
    const auto count = static_cast<int>(x.columns);
    const auto take = [&](const auto& lanes, int j, auto width, auto& best) VIEWKIT_INLINED {
      Real squares[decltype(width)::value];
      const bool is_other = !Crew::is_solo && j >= count;
      reflect_tile<true>(
          lanes, v, is_other ? others.block(0, j - count, x.rows, 1) : x.block(0, j, x.rows, 1), 0,
          squares);
      VIEWKIT_UNROLL
      for (const Real square : squares)
        best.update(is_other ? Magnitude<Real>{} : abs1_bits(square), j++);
    };
    return argmax_of_tiles<ArgMax<Real>>(crew, x.rows, count + (Crew::is_solo ? 0 : others.columns),
                                         take);
  }

 private:
  template <class Crew, class V, class Integer>
  VIEWKIT_INLINE bool ran_on_simd([[maybe_unused]] const V& v,
                                  [[maybe_unused]] const Matrix<T, Integer>& x,
                                  [[maybe_unused]] bool measures,
                                  [[maybe_unused]] ArgMax<Real>& longest) const {
#if !VIEWKIT_ON_DEVICE
    if constexpr (Crew::is_solo && std::is_floating_point_v<T> && std::is_same_v<Integer, Index>) {
      const bool by_rows = x.column_stride == 1 && x.columns >= CpuTuning::least_reflected_columns;
      if ((by_rows || (x.row_stride == 1 && v.row_stride == 1)) &&
          x.rows * x.columns >= CpuTuning::least_reflected_entries) {
        const auto& kernels = std::get<cpu::RealSolveKernels<T>>(cpu::solve_kernels());
        longest = kernels.reflect({head, tau, v.template as<const T>(), x, measures});
        return true;
      }
    }
#endif
    return false;
  }
};

/// As LAPACK's larfg: overwrites a column by beta and the rest of a v that starts with 1, and
/// returns tau. The Reflector with conj(tau) maps the column to beta. Ends with a sync.
template <class Crew, class T, class Integer, class Real = RealOf<T>>
VIEWKIT_INLINE T form_reflector(const Crew& crew, const Matrix<T, Integer>& x) {
  const auto lanes = lanes_of(crew);
  const auto rows = static_cast<int>(x.rows);
  T first = x(0, 0);
  Real rest =
      sum_of_rows(lanes, 1, rows, [&](int i) VIEWKIT_INLINED { return squared_modulus(x(i, 0)); });
  Real square = rest + squared_modulus(first), scaling = 1;
  crew.sync();

  const auto large = by_precision<T>(0x1p60, 0x1p500);
  if (const auto is_safe = Real(1 / large) < square && square < Real(large); any_lane(!is_safe)) {
    const ScaleFactor<Real> own = scale_factor_of(crew, x);
    const Real inverse = choose(is_safe, Real(1), own.inverse());
    scaling = choose(is_safe, Real(1), own.value());
    first = rescaled(first, inverse);
    crew.sync();
    crew.for_each(rows - 1, [&](int i) { x(1 + i, 0) = rescaled(x(1 + i, 0), inverse); });
    crew.sync();
    rest = sum_of_rows(lanes, 1, rows,
                       [&](int i) VIEWKIT_INLINED { return squared_modulus(x(i, 0)); });
    square = rest + squared_modulus(first);
    crew.sync();
  }

  const auto is_done = rest == Real(0) && imaginary_part(first) == Real(0);
  const Real beta = choose(is_done, Real(1), Reflector<T>::beta(first, square_root(square)));
  const T head = choose(is_done, T(1), first - T(beta));
  T factor;
  if constexpr (is_complex<T>) {
    factor = times_real(conjugate(head), 1 / squared_modulus(head));
  } else {
    factor = T(1) / head;
  }
  crew.for_each(rows - 1, [&](int i) VIEWKIT_INLINED { x(1 + i, 0) = x(1 + i, 0) * factor; });
  crew.once([&]()
                VIEWKIT_INLINED { x(0, 0) = rescaled(choose(is_done, first, T(beta)), scaling); });
  crew.sync();
  return choose(is_done, T(0), times_real(head, Real(-1) / beta));
}

/// The sum of the squared moduli in a row.
template <class Row>
VIEWKIT_INLINE auto squared_norm(const Row& row) {
  return sum_of_rows(OneLane(), 0, static_cast<int>(row.columns),
                     [&](int j) VIEWKIT_INLINED { return squared_modulus(row(0, j)); });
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
