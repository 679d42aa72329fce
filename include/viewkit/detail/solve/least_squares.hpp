// The X of least norm that minimises |A X - B|, and the pseudo-inverse, for which B is the
// identity. Both return the rank, or -1 if A is not finite. Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/complete_orthogonal.hpp>

namespace viewkit::detail::solve {

/// Overwrites A and B. Q is applied to B as it arises.
template <class Crew, class T, class Integer, class Real = RealOf<T>>
VIEWKIT_INLINE int least_squares(const Crew& crew, const Matrix<T, Integer>& a,
                                 const Matrix<T, Integer>& b, const Matrix<T, Integer>& x,
                                 double rcond) {
  if (a.rows == 0 || a.columns == 0) {
    for_each_entry(crew, x, [&](Integer i, Integer j) { x(i, j) = T(0); });
    return 0;
  }
  // Each column of B has a scale of its own. It waits in the first row of X, and then in that of B.
  for_each_tile(crew, b.rows, b.columns, [&](const auto& lanes, int j, auto width) VIEWKIT_INLINED {
    BitsOf<Real> largest[decltype(width)::value];
    Real squares[decltype(width)::value];
    find_largest(lanes, b, j, largest);
    const auto scaling_of = [&](int s) VIEWKIT_INLINED {
      const int exponent = Scaling<Real>::exponent_for(largest[s]);
      if (lanes.rank == 0) x(0, j + s) = static_cast<Real>(exponent);
      return Scaling<Real>(exponent);
    };
    scale_tile(lanes, b, j, scaling_of, squares);
  });

  CompleteOrthogonal<T, Integer> factors(a);
  if (!factors.triangulate(crew, b, rcond,
                           [&](int k, const T&, int pivot) { factors.keep_pivot(k, pivot); })) {
    spoil_if_failed(crew, x, 1);
    return -1;
  }
  for_each_entry(crew, x.block(0, 0, greater(factors.rank(), 1), x.columns),
                 [&](Integer i, Integer j) {
                   if (i == 0) return swap_values(x(0, j), b(0, j));
                   x(i, j) = b(i, j);
                 });
  factors.solve(crew, x);
  scale_columns(crew, x,
                [&](int j) { return factors.exponent() - static_cast<int>(real_part(b(0, j))); });
  return factors.rank();
}

/// Overwrites A. The rows of Q^H are formed in X, from the last reflection to the first.
template <class Crew, class T, class Integer>
VIEWKIT_INLINE int pseudo_inverse(const Crew& crew, const Matrix<T, Integer>& given_a,
                                  const Matrix<T, Integer>& given_x, double rcond) {
  const bool is_wide = given_a.rows < given_a.columns;
  const auto a = is_wide ? given_a.transposed() : given_a;
  const auto x = is_wide ? given_x.transposed() : given_x, q = x.transposed();
  const auto m = static_cast<int>(a.rows);
  if (a.columns == 0) return 0;

  CompleteOrthogonal<T, Integer> factors(a);
  const auto note = [&](int k, const T& first, int pivot) {
    q(0, k) = first;
    if (m > 1) q(1, k) = as_entry<T>(pivot);
  };
  if (!factors.triangulate(crew, a.block(0, 0, m, 0), rcond, note)) {
    spoil_if_failed(crew, x, 1);
    return -1;
  }

  for (int k = factors.rank() - 1; k >= 0; --k) {
    const auto used = Reflector<T>::onto(real_part(a(k, k)), q(0, k));
    const Reflector<T> transposed{conjugate_if(true, used.head), used.weight};
    const int pivot = m > 1 ? as_count(q(1, k)) : 0;
    crew.sync();
    crew.for_each(m, [&](int i) { q(i, k) = i > k ? conjugate_if(true, a(i, k)) : T(0); });
    crew.sync();
    transposed.reflect(crew, q.block(k, k, m - k, 1),
                       q.block(k, k + 1, m - k, factors.rank() - k - 1));
    const T step = T(0) - used.weight * used.head;
    crew.for_each(m - k - 1, [&](int i) { q(k + 1 + i, k) = q(k + 1 + i, k) * step; });
    crew.once([&] {
      q(k, k) = T(1) + transposed.head * step;
      factors.keep_pivot(k, pivot);
    });
  }
  crew.sync();
  factors.solve(crew, x);
  scale_columns(crew, x, [&](int) { return factors.exponent(); });
  return factors.rank();
}

}  // namespace viewkit::detail::solve
