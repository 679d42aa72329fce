// LU, Cholesky and substitution for one thread and a small n that the compiler knows. They have no
// panels, and every loop is unrolled, so the operands can stay in registers. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/loop_nest.hpp>
#include <viewkit/detail/solve/triangular.hpp>

namespace viewkit::detail::solve {

/// Up to this n, a GPU's thread has registers for a whole matrix.
inline constexpr int most_side_in_registers = 8;

/// Swaps entry k with entry `other`, which is between `first` and n - 1. A GPU's registers cannot
/// be indexed at run time, so there every candidate gets a predicated swap.
template <class At>
VIEWKIT_INLINE void exchange(int k, int other, int first, int n, const At& at) {
  if (!VIEWKIT_ON_DEVICE || n > most_side_in_registers) return swap_values(*at(k), *at(other));
  unrolled(first, n, [&](int i) VIEWKIT_INLINED { exchange_if(i == other, *at(k), *at(i)); });
}

template <class T>
VIEWKIT_INLINE int lu_in_place(const Matrix<T>& a, const Vector<int>& pivots) {
  const auto n = static_cast<int>(a.rows);
  int status = 0;
  unrolled(0, n, [&](int k) VIEWKIT_INLINED {
    ArgMax<RealOf<T>> best{abs1_bits(a(k, k)), k};
    unrolled(k + 1, n, [&](int i) VIEWKIT_INLINED { best.update(abs1_bits(a(i, k)), i); });
    pivots[k] = best.index;
    T row[most_unrolled_side];
    if (VIEWKIT_ON_DEVICE || best.index != k) {  // On a GPU this branch would diverge.
      unrolled(0, n, [&](int j) VIEWKIT_INLINED {
        exchange(k, best.index, k + 1, n, [&](int i) VIEWKIT_INLINED { return &a(i, j); });
      });
    }
    unrolled(0, n, [&](int j) VIEWKIT_INLINED { row[j] = a(k, j); });

    record_failure(status, k, is_divisor(row[k]));
    const Reciprocal<T> reciprocal = reciprocal_of(row[k]);
    unrolled(k + 1, n, [&](int i) VIEWKIT_INLINED {
      const T multiplier = a(i, k) = reciprocal.times(a(i, k));
      unrolled(k + 1, n, [&](int j) VIEWKIT_INLINED {
        a(i, j) = minus_product(a(i, j), multiplier, row[j]);
      });
    });
  });
  return status;
}

template <class T>
VIEWKIT_INLINE int unrolled_lu(const Matrix<T>& a, const Vector<int>& pivots) {
  const auto n = static_cast<int>(a.rows);
  if (!VIEWKIT_ON_DEVICE || n > most_side_in_registers) return lu_in_place(a, pivots);
  T entries[most_side_in_registers * most_side_in_registers];
  const Matrix<T> local{entries, n, n, n, 1};
  unrolled(0, n * n, [&](int e) VIEWKIT_INLINED { entries[e] = a(e / n, e % n); });
  const int status = lu_in_place(local, pivots);
  unrolled(0, n * n, [&](int e) VIEWKIT_INLINED { a(e / n, e % n) = entries[e]; });
  return status;
}

template <class T>
VIEWKIT_INLINE int unrolled_cholesky(const Matrix<T>& a) {
  const auto n = static_cast<int>(a.rows);
  int status = 0;
  unrolled(0, n, [&](int j) VIEWKIT_INLINED {
    T column[most_unrolled_side];
    unrolled(j, n, [&](int i) VIEWKIT_INLINED {
      column[i] = a(i, j);
      unrolled(0, j, [&](int p) VIEWKIT_INLINED {
        column[i] = minus_product(column[i], a(i, p), conjugate_if(true, a(j, p)));
      });
    });
    record_failure(status, j, is_positive(real_part(column[j])));
    const auto root = root_of(real_part(column[j]));
    a(j, j) = root.value;
    unrolled(j + 1, n,
             [&](int i) VIEWKIT_INLINED { a(i, j) = times_real(column[i], root.inverse); });
  });
  return status;
}

/// x holds `width` columns of B, which are solved for together.
template <class T, int width>
VIEWKIT_INLINE void substitute_unrolled(const Matrix<const T>& a, T (&x)[most_unrolled_side][width],
                                        Triangle triangle, Diagonal diagonal,
                                        bool is_conjugated = false) {
  const auto n = static_cast<int>(a.rows);
  const auto solve = [&](const auto& row) VIEWKIT_INLINED {
    unrolled(0, n, [&](int step) VIEWKIT_INLINED {
      const int i = row(step);
      const auto entry = [&](int j)
                             VIEWKIT_INLINED { return conjugate_if(is_conjugated, a(i, j)); };
      unrolled(0, step, [&](int p) VIEWKIT_INLINED {
        unrolled(0, width, [&](int j) VIEWKIT_INLINED {
          x[i][j] = minus_product(x[i][j], entry(row(p)), x[row(p)][j]);
        });
      });
      if (diagonal == Diagonal::unit) return;
      if constexpr (std::is_floating_point_v<T> && width == 1) {
        x[i][0] /= entry(i);
      } else {
        const Reciprocal<T> reciprocal = reciprocal_of(entry(i));
        unrolled(0, width, [&](int j) VIEWKIT_INLINED { x[i][j] = reciprocal.times(x[i][j]); });
      }
    });
  };
  if (triangle == Triangle::lower) {
    solve([](int step) VIEWKIT_INLINED { return step; });
  } else {
    solve([n](int step) VIEWKIT_INLINED { return n - 1 - step; });
  }
}

/// Calls solve(x) for a copy of every `width` columns of B if every row is good, and else fills B
/// with NaN. Returns the status.
template <int width, class T, class IsGood, class Solve>
VIEWKIT_INLINE int solve_columns(const Matrix<T>& b, const IsGood& is_good, const Solve& solve) {
  const auto n = static_cast<int>(b.rows);
  int status = 0;
  unrolled(0, n, [&](int k) VIEWKIT_INLINED { record_failure(status, k, is_good(k)); });
  for (Index first = 0; first < b.columns; first += width) {
    T x[most_unrolled_side][width];
    const auto for_each = [&](const auto& visit) VIEWKIT_INLINED {
      unrolled(0, n, [&](int i) VIEWKIT_INLINED {
        unrolled(0, width, [&](int j) VIEWKIT_INLINED { visit(x[i][j], b(i, first + j)); });
      });
    };
    if (status == 0) {
      for_each([](T& own, const T& given) VIEWKIT_INLINED { own = given; });
      solve(x);
    } else {
      for_each([](T& own, const T&) VIEWKIT_INLINED { own = not_a_number<T>(); });
    }
    for_each([](const T& own, T& given) VIEWKIT_INLINED { given = own; });
  }
  return status;
}

// In these, `width` divides the columns of B.

template <int width, class T>
VIEWKIT_INLINE int unrolled_triangular_solve(const Matrix<const T>& a, const Matrix<T>& b,
                                             Triangle triangle, Diagonal diagonal,
                                             bool is_conjugated) {
  return solve_columns<width>(
      b, [&](int k) VIEWKIT_INLINED { return diagonal == Diagonal::unit || is_divisor(a(k, k)); },
      [&](auto& x)
          VIEWKIT_INLINED { substitute_unrolled(a, x, triangle, diagonal, is_conjugated); });
}

template <int width, class T>
VIEWKIT_INLINE int unrolled_lu_solve(const Matrix<const T>& a, const Vector<const int>& pivots,
                                     const Matrix<T>& b, bool is_transposed, bool is_conjugated) {
  const auto n = static_cast<int>(a.rows);
  return solve_columns<width>(
      b,
      [&](int k) VIEWKIT_INLINED { return is_divisor(a(k, k)) && pivots[k] >= 0 && pivots[k] < n; },
      [&](auto& x) VIEWKIT_INLINED {
        const auto pivot = [&](int k) VIEWKIT_INLINED {
          if (width > 1 && pivots[k] == k) return;
          unrolled(0, width, [&](int j) VIEWKIT_INLINED {
            exchange(k, pivots[k], 0, n, [&](int i) VIEWKIT_INLINED { return &x[i][j]; });
          });
        };
        if (!is_transposed) unrolled(0, n, pivot);
        substitute_unrolled(a, x, Triangle::lower,
                            is_transposed ? Diagonal::stored : Diagonal::unit, is_conjugated);
        substitute_unrolled(a, x, Triangle::upper,
                            is_transposed ? Diagonal::unit : Diagonal::stored, is_conjugated);
        if (is_transposed) unrolled(0, n, [&](int k) VIEWKIT_INLINED { pivot(n - 1 - k); });
      });
}

template <int width, class T>
VIEWKIT_INLINE int unrolled_cholesky_solve(const Matrix<const T>& l, const Matrix<T>& b) {
  return solve_columns<width>(
      b, [&](int k) VIEWKIT_INLINED { return is_positive(real_part(l(k, k))); },
      [&](auto& x) VIEWKIT_INLINED {
        substitute_unrolled(l, x, Triangle::lower, Diagonal::stored);
        substitute_unrolled(l.transposed(), x, Triangle::upper, Diagonal::stored,
                            /*is_conjugated=*/true);
      });
}

}  // namespace viewkit::detail::solve
