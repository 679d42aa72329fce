// What every kernel for a batch of systems is given. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/complex.hpp>

namespace viewkit::detail::solve {

/// Matrices that differ only in where they start.
template <class T>
struct Stack {
  Matrix<T> first = {};
  Index step = 0;

  VIEWKIT_INLINE Matrix<T> operator[](Index number) const {
    return {first.data + number * step, first.rows, first.columns, first.row_stride,
            first.column_stride};
  }
  VIEWKIT_INLINE Stack from(Index number) const { return {(*this)[number], step}; }
  VIEWKIT_INLINE Stack columns(Index j, Index count) const {
    return {first.block(0, j, first.rows, count), step};
  }

  /// Whether they lie between each other's entries, as in LayoutLeft.
  bool is_interleaved() const {
    return step > 0 && first.rows > 1 && step < first.row_stride &&
           (first.columns == 1 || step < first.column_stride);
  }
};

enum class Method { lu, cholesky, least_squares };

/// What is done with the matrices.
enum class Job {
  factor,      ///< Their factors replace them.
  substitute,  ///< They are factors, with which X is found from B.
  solve,       ///< They stay as they are, and X is found from B.
  invert,      ///< The same, with the identity for B.
};

/// What a job does not use is empty. By the time a kernel sees it, the shapes agree, and no output
/// overlaps anything else; but X is B, except for least squares.
template <class T>
struct Batch {
  Method method;
  Job job;
  Index count;
  Stack<T> a;
  Stack<T> b = {};
  Stack<T> x = {};
  Stack<int> pivots = {};  ///< One column each.
  Stack<int> status = {};  ///< One entry each. For least squares it is the rank.
  double rcond = 0;

  VIEWKIT_INLINE Index m() const { return a.first.rows; }
  VIEWKIT_INLINE Index n() const { return a.first.columns; }
  VIEWKIT_INLINE Index right_sides() const { return x.first.columns; }
  /// Whether only the lower triangles of A may be touched.
  VIEWKIT_INLINE bool is_lower() const { return method == Method::cholesky; }
  VIEWKIT_INLINE bool has_pivots() const { return pivots.first.data != nullptr; }

  VIEWKIT_INLINE Batch part(Index first, Index most) const {
    return {method,        job,           lesser(most, count - first), a.from(first),
            b.from(first), x.from(first), pivots.from(first),          status.from(first),
            rcond};
  }
};

}  // namespace viewkit::detail::solve
