// The loops of axpby, which the compiler vectorises for each instruction set.
#pragma once

#include <viewkit/detail/vector/cpu_vectors.hpp>
#include <viewkit/detail/vector/formula.hpp>

#include "cpu/arch/prefetch.hpp"

namespace viewkit::detail::cpu {
namespace {

/// Takes whole blocks of contiguous elements from `i` on. One of u and v is y. All loads of a block
/// come before its stores, so that does no harm.
template <int block, class T>
VIEWKIT_INLINE void combine_blocks(const vector::Combination<T>& formula, const T* u, const T* v,
                                   T* y, Index size, Index& i) {
  for (; i + block <= size; i += block) {
    for (int line = 0; line < block; line += 64 / sizeof(T)) {
      if (formula.terms > 0) prefetch(u + i + line);
      if (formula.terms > 1) prefetch(v + i + line);
    }
    T results[block];
#pragma GCC unroll 1
    for (int k = 0; k < block; ++k) results[k] = formula(u[i + k], v[i + k]);
    std::memcpy(y + i, results, sizeof(results));
  }
}

template <int terms, class T>
void combine(vector::Combination<T> formula, Matrix<const T> u, Matrix<const T> v, Matrix<T> y) {
  formula.terms = terms;
  for (Index row = 0; row < y.rows; ++row) {
    Index i = 0;
    if (u.column_stride == 1 && v.column_stride == 1) {
      combine_blocks<128 / sizeof(T)>(formula, &u(row, 0), &v(row, 0), &y(row, 0), y.columns, i);
      combine_blocks<32 / sizeof(T)>(formula, &u(row, 0), &v(row, 0), &y(row, 0), y.columns, i);
    }
    for (; i < y.columns; ++i) y(row, i) = formula(u(row, i), v(row, i));
  }
}

template <class T>
void run_axpby(const T& alpha, const Matrix<const T>& x, const T& beta, const Matrix<T>& y) {
  const auto formula = vector::Combination<T>::of(alpha, beta);
  const Matrix<const T> old_y = y.template as<const T>();
  const Matrix<const T>& u = formula.u_is_y ? old_y : x;
  const Matrix<const T>& v = formula.u_is_y ? x : old_y;
  if (formula.terms == 0) return combine<0>(formula, u, v, y);
  if (formula.terms == 1) return combine<1>(formula, u, v, y);
  combine<2>(formula, u, v, y);
}

constexpr AxpbyKernels axpby_kernels_here{{run_axpby}, {run_axpby}, {run_axpby}, {run_axpby}};

}  // namespace
}  // namespace viewkit::detail::cpu
