// The X of least norm that minimises |A X - B|, and the pseudo-inverse, for which B is the
// identity. Both return the rank, or -1 if A is not finite. Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/complete_orthogonal.hpp>
#include <viewkit/detail/solve/qr.hpp>

namespace viewkit::detail::solve {

/// Overwrites A and B. Q is applied to B as it arises.
template <class Crew, class T, class Integer, class Real = RealOf<T>>
VIEWKIT_INLINE CountOf<T> least_squares(const Crew& crew, const Matrix<T, Integer>& a,
                                        const Matrix<T, Integer>& b, const Matrix<T, Integer>& x,
                                        double rcond) {
  if (a.rows == 0 || a.columns == 0) {
    for_each_entry(crew, x, [&](Integer i, Integer j) { x(i, j) = T(0); });
    return CountOf<T>{};
  }
  // Each column of B has its own exponent, kept in the first row of X and later in that of B.
  for_each_tile(crew, b.rows, b.columns, [&](const auto& lanes, int j, auto width) VIEWKIT_INLINED {
    Magnitude<Real> largest[decltype(width)::value];
    Real squares[decltype(width)::value];
    find_largest(lanes, b, j, largest);
    const auto scaling_of = [&](int s) VIEWKIT_INLINED {
      const CountOf<T> exponent = Scaling<Real>::exponent_for(largest[s]);
      if (lanes.rank == 0) x(0, j + s) = as_entry<T>(exponent);
      return Scaling<Real>(exponent);
    };
    scale_tile(lanes, b, j, scaling_of, squares);
  });

  CompleteOrthogonal<T, Integer> factors(a);
  if (!factors.triangulate(crew, b, rcond, [&](int k, const T&, CountOf<T> pivot) {
        factors.keep_pivot(k, pivot);
      })) {
    fill_nan_if_failed(crew, x, 1);
    return factors.failure();
  }
  for_each_entry(crew, x.block(0, 0, greater(factors.rank(), 1), x.columns),
                 [&](Integer i, Integer j) {
                   if (i == 0) return swap_values(x(0, j), b(0, j));
                   x(i, j) = b(i, j);
                 });
  factors.solve(crew, x);
  scale_columns(crew, x, [&](int j) { return factors.exponent() - as_count(b(0, j)); });
  return factors.status();
}

/// Overwrites A. The rows of Q^H are formed in X, from the last reflection to the first.
template <class Crew, class T, class Integer>
VIEWKIT_INLINE CountOf<T> pseudo_inverse(const Crew& crew, const Matrix<T, Integer>& given_a,
                                         const Matrix<T, Integer>& given_x, double rcond) {
  const bool is_wide = given_a.rows < given_a.columns;
  const auto a = is_wide ? given_a.transposed() : given_a;
  const auto x = is_wide ? given_x.transposed() : given_x, q = x.transposed();
  const auto m = static_cast<int>(a.rows);
  if (a.columns == 0) return CountOf<T>{};

  CompleteOrthogonal<T, Integer> factors(a);
  const auto note = [&](int k, const T& first, CountOf<T> pivot) {
    q(0, k) = first;
    if (m > 1) q(1, k) = as_entry<T>(pivot);
  };
  if (!factors.triangulate(crew, a.block(0, 0, m, 0), rcond, note)) {
    fill_nan_if_failed(crew, x, 1);
    return factors.failure();
  }

  for (int k = factors.rank() - 1; k >= 0; --k) {
    const auto used = Reflector<T>::onto(real_part(a(k, k)), q(0, k));
    const Reflector<T> transposed{conjugate_if(true, used.head), used.tau};
    const CountOf<T> pivot = m > 1 ? as_count(q(1, k)) : CountOf<T>{};
    crew.sync();
    crew.for_each(m, [&](int i) { q(i, k) = i > k ? conjugate_if(true, a(i, k)) : T(0); });
    crew.sync();
    transposed.reflect(crew, q.block(k, k, m - k, 1),
                       q.block(k, k + 1, m - k, factors.rank() - k - 1));
    const T step = T(0) - used.tau * used.head;
    crew.for_each(m - k - 1, [&](int i) { q(k + 1 + i, k) = q(k + 1 + i, k) * step; });
    crew.once([&] {
      q(k, k) = T(1) + transposed.head * step;
      factors.keep_pivot(k, pivot);
    });
  }
  crew.sync();
  factors.solve(crew, x);
  scale_columns(crew, x, [&](int) { return factors.exponent(); });
  return factors.status();
}

/// The pseudo-inverse of a tall matrix without pivoting, which is faster in SIMD lanes. Its norm
/// bounds the least singular value, and so shows whether the rank is certainly full.
template <class Crew, class T, class Integer, class Real = RealOf<T>>
VIEWKIT_INLINE CountOf<T> pseudo_inverse_of_full_rank(const Crew& crew, const Matrix<T, Integer>& a,
                                                      const Matrix<T, Integer>& x,
                                                      const Matrix<T, Integer>& taus,
                                                      double rcond) {
  using Scalar = ScalarOf<T>;
  const auto m = static_cast<int>(a.rows), n = static_cast<int>(a.columns);
  const ScaleFactor<Real> scaling = scale_factor_of(crew, a);
  const Real inverse = scaling.inverse();
  const auto scale = [&](const Matrix<T, Integer>& y, bool measures_scaled) VIEWKIT_INLINED {
    T square(0);
    for_each_entry(crew, y, [&](Integer i, Integer j) VIEWKIT_INLINED {
      const T scaled = times_real(y(i, j), inverse), measured = measures_scaled ? scaled : y(i, j);
      square = plus_product(square, conjugate(measured), measured);
      y(i, j) = scaled;
    });
    return real_part(square);
  };
  const Real square_of_a = scale(a, true);
  qr(crew, a, taus);
  set_to_identity(crew, x);
  for (int k = n - 1; k >= 0; --k) {
    Reflector<T>{T(1), taus(k, 0)}.reflect(crew, a.block(k, k, m - k, 1),
                                           x.transposed().block(k, k, m - k, n - k));
  }
  if constexpr (is_complex<T>)
    for_each_entry(crew, x,
                   [&](Integer i, Integer j) VIEWKIT_INLINED { x(i, j) = conjugate(x(i, j)); });
  const auto status =
      triangular_solve(crew, a.block(0, 0, n, n), x, Triangle::upper, Diagonal::stored, false);
  const Scalar ratio = 4 * greater(static_cast<Scalar>(rcond), rounding_in<Scalar>(m, n));
  const auto is_sure = status == 0 && scale(x, false) * square_of_a * Real(ratio * ratio) < Real(1);
  return is_sure ? CountOf<Real>{} + n : CountOf<Real>{} + needs_fallback;
}

template <class T>
struct LeastSquares : Elements<T, T, T> {
  static constexpr int effort = 3;

  double rcond;

  static Batch<LeastSquares> batch(const BatchShape& shape, const Operand& a, const Operand& b,
                                   const Operand& x, const Operand& ranks, double rcond) {
    return {{shape, {a.read(), b.read(), x.written()}, ranks}, {{}, rcond}};
  }

  template <class Crew, class A>
  VIEWKIT_INLINE auto run(const Crew& crew, const A& a, const A& b, const A& x) const {
    return least_squares(crew, a, b, x, rcond);
  }
};

template <class T>
struct PseudoInverse : Elements<T, T, T> {
  static constexpr int effort = 5;

  double rcond;

  static Batch<PseudoInverse> batch(const BatchShape& shape, const Operand& a, const Operand& x,
                                    const Operand& ranks, double rcond) {
    const bool is_wide = a.rows < a.columns;
    return {{shape,
             {a.transposed(is_wide).read(), x.transposed(is_wide).written(),
              Operand::scratch<T>(lesser(a.rows, a.columns), 1)},
             ranks},
            {{}, rcond}};
  }

  template <class Crew, class Number, class Integer>
  VIEWKIT_INLINE auto run(const Crew& crew, const Matrix<Number, Integer>& a,
                          const Matrix<Number, Integer>& x,
                          [[maybe_unused]] const Matrix<Number, Integer>& taus) const {
    if constexpr (has_lanes<Number>) {
      return pseudo_inverse_of_full_rank(crew, a, x, taus, rcond);
    } else {
      return pseudo_inverse(crew, a, x, rcond);
    }
  }
};

/// The same with the bits of a lone matrix in each SIMD lane.
template <class T>
struct PivotedPseudoInverse : PseudoInverse<T> {
  template <class Crew, class A>
  VIEWKIT_INLINE auto run(const Crew& crew, const A& a, const A& x, const A& /*taus*/) const {
    return pseudo_inverse(crew, a, x, this->rcond);
  }
};

}  // namespace viewkit::detail::solve
