// What every GEMM path is given. Needs no Kokkos.
#pragma once

#include <viewkit/detail/strided.hpp>

namespace viewkit::detail {

/// C = alpha A B + beta C. By the time a path sees it, the shapes agree, no extent is 0, alpha is
/// not 0 and C overlaps neither operand. Where beta is 0, a path must not read C.
template <class T>
struct GemmProblem {
  T alpha;
  Matrix<const T> a;
  Matrix<const T> b;
  T beta;
  Matrix<T> c;
  bool conjugate_a = false;
  bool conjugate_b = false;

  VIEWKIT_INLINE Index m() const { return c.rows; }
  VIEWKIT_INLINE Index n() const { return c.columns; }
  VIEWKIT_INLINE Index k() const { return a.columns; }

  /// The same product as C^T = alpha B^T A^T + beta C^T.
  VIEWKIT_INLINE GemmProblem transposed() const {
    return {alpha, b.transposed(), a.transposed(), beta, c.transposed(), conjugate_b, conjugate_a};
  }

  /// Of this and its transpose, the one in which C is closer to row-major.
  VIEWKIT_INLINE GemmProblem with_row_major_c() const {
    return c.column_stride <= c.row_stride ? *this : transposed();
  }

  /// Finishes C(i, j), given that entry of A B.
  VIEWKIT_INLINE void store(Index i, Index j, const T& product) const {
    T& entry = c(i, j);
    entry = beta == T(0) ? alpha * product : alpha * product + beta * entry;
  }
};

}  // namespace viewkit::detail
