// The Hermitian eigenproblem by reduction to a real tridiagonal matrix and QL steps. Both triangles
// must be stored, and the largest entry must be about 1. Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/reflector.hpp>

namespace viewkit::detail::solve {

/// Q^H Z Q is tridiagonal. Its diagonal goes to `values`, and the entries below that to Z's
/// diagonal. Column k of Z keeps the v of step k, and the entry right of the diagonal its tau.
template <class Crew, class T, class Integer, class Real = RealOf<T>>
VIEWKIT_INLINE void tridiagonalise(const Crew& crew, const Matrix<T, Integer>& z,
                                   const Matrix<Real, Integer>& values) {
  const auto n = static_cast<int>(z.rows);
  repeat(crew, 0, n - 1, [&](int k) VIEWKIT_INLINED {
    const int size = n - k - 1;
    const auto v = z.block(k + 1, k, size, 1), rest = z.block(k + 1, k + 1, size, size);
    const auto p = z.block(k, k + 1, 1, size).transposed();  // The row is no longer needed.
    const T tau = form_reflector(crew, v);
    crew.once([&]() VIEWKIT_INLINED {
      values(k, 0) = real_part(z(k, k));
      z(k, k) = v(0, 0);
      v(0, 0) = T(1);
    });
    crew.sync();

    for_each_tile(crew, size, size, [&](const auto& lanes, int j, auto tile) VIEWKIT_INLINED {
      constexpr int width = decltype(tile)::value;
      T sums[width] = {};
      for_each_row<width>(
          lanes, 0, size,
          [&](int i, int s) VIEWKIT_INLINED { return Pair<T>{rest(i, j + s), v(i, 0)}; },
          [&](int, int s, const Pair<T>& row)
              VIEWKIT_INLINED { sums[s] = plus_product(sums[s], conjugate(row.x), row.y); });
      unrolled(0, width, [&](int s) VIEWKIT_INLINED {
        const T entry = tau * sum_over(lanes, sums[s]);
        if (lanes.rank == 0) p(j + s, 0) = entry;
      });
    });
    crew.sync();

    // With p = tau Z v, the rest of Z loses v p^H + p v^H - (tau p^H v) v v^H.
    const T overlap = tau * sum_of_rows(lanes_of(crew), 0, size, [&](int i) VIEWKIT_INLINED {
                        return conjugate(p(i, 0)) * v(i, 0);
                      });
    for_each_tile(crew, size, size, [&](const auto& lanes, int j, auto tile) VIEWKIT_INLINED {
      constexpr int width = decltype(tile)::value;
      T of_v[width], of_p[width];
      unrolled(0, width, [&](int s) VIEWKIT_INLINED {
        of_p[s] = conjugate(v(j + s, 0));
        of_v[s] = minus_product(conjugate(p(j + s, 0)), T(real_part(overlap)), of_p[s]);
      });
      for_each_row<width>(
          lanes, 0, size,
          [&](int i, int s) VIEWKIT_INLINED { return Triple<T>{rest(i, j + s), v(i, 0), p(i, 0)}; },
          [&](int i, int s, const Triple<T>& row) VIEWKIT_INLINED {
            rest(i, j + s) = minus_product(minus_product(row.x, row.y, of_v[s]), row.z, of_p[s]);
          });
    });
    crew.sync();
    crew.once([&]() VIEWKIT_INLINED { p(0, 0) = tau; });
  });
  crew.once([&]() VIEWKIT_INLINED { values(n - 1, 0) = real_part(z(n - 1, n - 1)); });
  crew.sync();
}

/// Forms Q from the reflections that tridiagonalise stored, from the last to the first.
template <class Crew, class T, class Integer>
VIEWKIT_INLINE void form_tridiagonal_q(const Crew& crew, const Matrix<T, Integer>& z) {
  const auto n = static_cast<int>(z.rows);
  repeat(crew, 0, n, [&](int step) VIEWKIT_INLINED {
    const int k = n - 1 - step, size = n - k;
    crew.for_each(size, [&](int i) VIEWKIT_INLINED { z(k, k + i) = z(k + i, k) = T(i == 0); });
    crew.sync();
    if (k > 0) {
      Reflector<T>{T(1), z(k - 1, k)}.reflect(crew, z.block(k, k - 1, size, 1),
                                              z.block(k, k, size, size));
    }
  });
}

/// A real tridiagonal matrix, and scratch for the rotations of one step.
template <class Real, class Integer>
struct Tridiagonal {
  using Column = Matrix<Real, Integer>;
  using Truth = TruthOf<Real>;

  Column diagonal, off_diagonal, cosines, sines;

  VIEWKIT_INLINE Truth is_coupled(int l) const {
    const Real size = absolute(diagonal(l, 0)) + absolute(diagonal(l + 1, 0)) + Real(0.25F);
    return Real(epsilon<Real>()) * size < absolute(off_diagonal(l, 0));
  }

  /// One QL step on the rows from l on, with Wilkinson's shift. The shift is explicit, so it is not
  /// lost at a tiny off-diagonal entry, and no search for blocks is needed. Inactive lanes keep
  /// their values exactly.
  VIEWKIT_INLINE void step(int l, const Truth& is_active, bool keeps_rotations) const {
    const auto n = static_cast<int>(diagonal.rows);
    const auto if_active =
        [&](const Real& x, [[maybe_unused]] const Real& otherwise)
            VIEWKIT_INLINED { return has_lanes<Real> ? choose(is_active, x, otherwise) : x; };
    const Real half_gap = (diagonal(l + 1, 0) - diagonal(l, 0)) * Real(0.5F);
    const Real square = if_active(off_diagonal(l, 0) * off_diagonal(l, 0), 1);
    const Real root = square_root(plus_product(square, half_gap, half_gap));
    const Real shift = if_active(
        diagonal(l, 0) - square / (half_gap + choose(half_gap < Real(0), -root, root)), 0);

    Real p = diagonal(n - 1, 0) - shift, c = 1, s = 0;
    const auto read = [&](int back, int) VIEWKIT_INLINED {
      return Pair<Real>{diagonal(n - 2 - back, 0), off_diagonal(n - 2 - back, 0)};
    };
    for_each_row<1>(
        OneLane(), 0, n - 1 - l, read, [&](int back, int, const Pair<Real>& row) VIEWKIT_INLINED {
          const int i = n - 2 - back;
          const Real least = epsilon<Real>() * epsilon<Real>();
          const Real e = choose(least < absolute(row.y), row.y, least);
          const Real d = row.x - shift, x = if_active(p, 1), y = if_active(e, 0), g = c * y,
                     h = c * p;
          const Real length_squared = plus_product(y * y, x, x);
          const Real inverse = reciprocal_root(length_squared);
          if (back > 0)
            off_diagonal(i + 1, 0) =
                if_active(s * length_squared * inverse, off_diagonal(i + 1, 0));
          c = x * inverse;
          s = y * inverse;
          p = minus_product(x * d, y, g) * inverse;
          diagonal(i + 1, 0) = shift + plus_product(h, s, linear_combination(g, c, d, s));
          if (keeps_rotations) cosines(i, 0) = c, sines(i, 0) = s;
        });
    off_diagonal(l, 0) = if_active(s * p, off_diagonal(l, 0));
    diagonal(l, 0) = plus_product(shift, c, p);
  }

  /// Applies that step's rotations to the columns of Z, with one load and store for each entry. A
  /// thread takes several rows together if the crew has fewer threads than rows.
  template <class Crew, class T>
  VIEWKIT_INLINE void rotate(const Crew& crew, int l, const Matrix<T, Integer>& z) const {
    if (Crew::is_solo || z.rows > 2 * crew.size()) return rotate_rows<4>(crew, l, z);
    if constexpr (!Crew::is_solo) {
      z.rows > crew.size() ? rotate_rows<2>(crew, l, z) : rotate_rows<1>(crew, l, z);
    }
  }

  template <int height, class Crew, class T>
  VIEWKIT_INLINE void rotate_rows(const Crew& crew, int l, const Matrix<T, Integer>& z) const {
    struct Step {
      T entries[height];
      Real c, s;
    };
    const int n = static_cast<int>(z.rows), apart = (n + height - 1) / height;
    crew.for_each(apart, [&](int first) VIEWKIT_INLINED {
      T* rows[height] = {};  // Rows past the end repeat the first row.
      T carried[height];
      const auto at = [&](int r, int j)
                          VIEWKIT_INLINED -> T& { return rows[r][j * z.column_stride]; };
      unrolled(0, height, [&](int r) VIEWKIT_INLINED {
        rows[r] = &z(first + r * apart < n ? first + r * apart : first, 0);
        carried[r] = at(r, n - 1);
      });
      const auto read = [&](int back, int) VIEWKIT_INLINED {
        Step step{{}, cosines(n - 2 - back, 0), sines(n - 2 - back, 0)};
        unrolled(0, height, [&](int r) VIEWKIT_INLINED { step.entries[r] = at(r, n - 2 - back); });
        return step;
      };
      for_each_row<1>(
          OneLane(), 0, n - 1 - l, read, [&](int back, int, const Step& step) VIEWKIT_INLINED {
            unrolled(0, height, [&](int r) VIEWKIT_INLINED {
              at(r, n - 1 - back) = linear_combination(step.entries[r], step.s, carried[r], step.c);
              carried[r] = linear_combination(step.entries[r], step.c, carried[r], -step.s);
            });
          });
      unrolled(0, height, [&](int r) VIEWKIT_INLINED { at(r, l) = carried[r]; });
    });
  }
};

/// Finds the values and, if asked, turns Z into the vectors. `scratch` is then n x 3, or 2 x 2.
/// Returns whether all converged.
template <class Crew, class T, class Integer, class Real = RealOf<T>>
VIEWKIT_INLINE TruthOf<T> diagonalise_by_ql(const Crew& crew, const Matrix<T, Integer>& z,
                                            const Matrix<Real, Integer>& values,
                                            const Matrix<Real, Integer>& scratch,
                                            bool has_vectors) {
  const auto n = static_cast<int>(z.rows);
  tridiagonalise(crew, z, values);
  auto off_diagonal = real_parts(z);
  off_diagonal.row_stride += off_diagonal.column_stride;
  Tridiagonal<Real, Integer> matrix{values, off_diagonal, off_diagonal, off_diagonal};
  if (has_vectors) {
    matrix = {values, scratch.block(0, 0, n, 1), scratch.block(0, 1, n, 1),
              scratch.block(n == 2, n == 2 ? 0 : 2, n, 1)};
    crew.for_each(n - 1,
                  [&](int i) VIEWKIT_INLINED { matrix.off_diagonal(i, 0) = off_diagonal(i, 0); });
    crew.sync();
    form_tridiagonal_q(crew, z);
  }

  // One loop, so that crews which share a warp need not wait for each other at every row.
  TruthOf<T> has_failed{}, is_active{};
  VIEWKIT_UNROLL_BY(1)
  for (int l = 0, steps = 0;; ++steps) {
    VIEWKIT_UNROLL_BY(1)
    for (; l < n - 1; ++l, steps = 0) {
      is_active = matrix.is_coupled(l);
      if (steps < most_sweeps && any_lane(is_active)) break;
      has_failed = has_failed || is_active;
    }
    if (l >= n - 1) break;
    crew.sync();
    crew.once([&]() VIEWKIT_INLINED { matrix.step(l, is_active, has_vectors); });
    crew.sync();
    if (has_vectors) matrix.rotate(crew, l, z);
  }
  crew.sync();
  return !has_failed;
}

}  // namespace viewkit::detail::solve
