// Block tridiagonal systems, as line-implicit flow solvers have: a thread for each line, with small
// dense calls on blocks that stay in its registers. It pivots within a block.
#pragma once

#include <viewkit/viewkit.hpp>

/// Row k of a line reads lower(k) x(k - 1) + diagonal(k) x(k) + upper(k) x(k + 1) = b(k), in blocks
/// of n x n. Replaces b by the solution, and overwrites `upper`.
template <class T, int n>
struct BlockThomas {
  Kokkos::View<T** [n][n]> lower, diagonal, upper;
  Kokkos::View<T** [n]> b;
  Kokkos::View<int*> failures;

  KOKKOS_INLINE_FUNCTION void operator()(int line) const {
    namespace serial = viewkit::serial;
    using Kokkos::ALL, Kokkos::subview;
    const int rows = b.extent_int(1);
    T after[n][n] = {}, x[n] = {};  // The previous row, divided by its diagonal block.
    int failed = 0;

    for (int k = 0; k < rows; ++k) {
      T pivot[n][n], before[n][n], rest[n];
      int exchanges[n];
      serial::copy(before, subview(lower, line, k, ALL, ALL));
      serial::copy(pivot, subview(diagonal, line, k, ALL, ALL));
      serial::copy(rest, subview(b, line, k, ALL));
      serial::gemm(-1, before, after, 1, pivot);
      serial::gemv(-1, before, x, 1, rest);

      failed += serial::lu(pivot, exchanges) != 0;
      serial::copy(after, subview(upper, line, k, ALL, ALL));
      serial::copy(x, rest);
      serial::lu_solve(pivot, exchanges, after);
      serial::lu_solve(pivot, exchanges, x);
      serial::copy(subview(upper, line, k, ALL, ALL), after);
      serial::copy(subview(b, line, k, ALL), x);
    }

    for (int k = rows - 2; k >= 0; --k) {
      serial::gemv(-1, subview(upper, line, k, ALL, ALL), x, 1, subview(b, line, k, ALL));
      serial::copy(x, subview(b, line, k, ALL));
    }
    failures(line) = failed;
  }

  /// With random blocks, of which those on the diagonal dominate.
  static BlockThomas drawn(int lines, int rows) {
    using Blocks = decltype(lower);
    const BlockThomas system{Blocks("lower", lines, rows), Blocks("diagonal", lines, rows),
                             Blocks("upper", lines, rows), decltype(b)("b", lines, rows),
                             Kokkos::View<int*>("failures", lines)};
    viewkit::fill(system.lower, viewkit::uniform(-1.0, 1.0, 1));
    viewkit::fill(system.diagonal, viewkit::uniform(-1.0, 1.0, 2));
    viewkit::fill(system.upper, viewkit::uniform(-1.0, 1.0, 3));
    viewkit::fill(system.b, viewkit::uniform(-1.0, 1.0, 4));
    for (int i = 0; i < n; ++i)
      viewkit::fill(Kokkos::subview(system.diagonal, Kokkos::ALL, Kokkos::ALL, i, i), 3 * n);
    return system;
  }

  /// |b - A x| / |b|, for a system that has not been solved. Overwrites b.
  double residual(const decltype(b)& x) const {
    using Kokkos::ALL, Kokkos::subview;
    const int rows = b.extent_int(1);
    const std::pair earlier(0, rows - 1), later(1, rows);
    const double size = viewkit::norm(b);
    viewkit::batched_gemv(-1, diagonal, x, 1, b);
    viewkit::batched_gemv(-1, subview(lower, ALL, later, ALL, ALL), subview(x, ALL, earlier, ALL),
                          1, subview(b, ALL, later, ALL));
    viewkit::batched_gemv(-1, subview(upper, ALL, earlier, ALL, ALL), subview(x, ALL, later, ALL),
                          1, subview(b, ALL, earlier, ALL));
    return viewkit::norm(b) / size;
  }
};
