// What every GEMM path is given. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/strided.hpp>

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

  /// The same result with k = 0 and alpha = 0 if either is so, since then neither the operands nor
  /// an infinite alpha may reach C.
  VIEWKIT_INLINE GemmProblem without_void_product() const {
    if (k() > 0 && !(alpha == T(0))) return *this;
    return {T(0), a.block(0, 0, m(), 0), b.block(0, 0, 0, n()), beta, c};
  }

  /// The part of the problem that covers a block of C and a range of k. Beta applies in the range
  /// that starts at 0; later ones add to it.
  VIEWKIT_INLINE GemmProblem part(Index i, Index j, Index p, Index height, Index width,
                                  Index depth) const {
    height = lesser(height, m() - i);
    width = lesser(width, n() - j);
    depth = lesser(depth, k() - p);
    return {alpha,
            a.block(i, p, height, depth),
            b.block(p, j, depth, width),
            p == 0 ? beta : T(1),
            c.block(i, j, height, width),
            conjugate_a,
            conjugate_b};
  }

  /// The same problem over another library's complex type, which must also be a pair of reals.
  template <class Complex>
  GemmProblem<Complex> with_complex_type() const {
    return {Complex(alpha.real(), alpha.imag()),
            a.template as<const Complex>(),
            b.template as<const Complex>(),
            Complex(beta.real(), beta.imag()),
            c.template as<Complex>(),
            conjugate_a,
            conjugate_b};
  }

  /// Updates an entry of C, given that entry of A B.
  VIEWKIT_INLINE void finish(T& entry, const T& product) const {
    entry = beta == T(0) ? T(alpha * product) : T(alpha * product + beta * entry);
  }
  VIEWKIT_INLINE void store(Index i, Index j, const T& product) const { finish(c(i, j), product); }
};

}  // namespace viewkit::detail
