// The loops of axpby, which the compiler vectorises for each instruction set.
#pragma once

#include <viewkit/detail/vector/cpu_vectors.hpp>
#include <viewkit/detail/vector/formula.hpp>

#include "cpu/arch/prefetch.hpp"

namespace viewkit::detail::cpu {
namespace {

template <int terms, class T>
void combine(vector::Combination<T> formula, Vector<const T> u, Vector<const T> v, Vector<T> y) {
  formula.terms = terms;
  Index i = 0;
  if (u.stride == 1 && v.stride == 1) {
    // One of u and v is y. All loads of a block come before its stores, so that does no harm.
    constexpr int block = 128 / sizeof(T);
    for (; i + block <= y.size; i += block) {
      for (const int line : {0, block / 2}) {
        if (terms > 0) prefetch(u.data + i + line);
        if (terms > 1) prefetch(v.data + i + line);
      }
      T results[block];
#pragma GCC unroll 1
      for (int k = 0; k < block; ++k) results[k] = formula(u.data[i + k], v.data[i + k]);
      std::memcpy(y.data + i, results, sizeof(results));
    }
  }
  for (; i < y.size; ++i) y[i] = formula(u[i], v[i]);
}

template <class T>
void run_axpby(const T& alpha, const Vector<const T>& x, const T& beta, const Vector<T>& y) {
  const auto formula = vector::Combination<T>::of(alpha, beta);
  const Vector<const T> old_y{y.data, y.size, y.stride};
  const Vector<const T>& u = formula.u_is_y ? old_y : x;
  const Vector<const T>& v = formula.u_is_y ? x : old_y;
  if (formula.terms == 0) return combine<0>(formula, u, v, y);
  if (formula.terms == 1) return combine<1>(formula, u, v, y);
  combine<2>(formula, u, v, y);
}

constexpr AxpbyKernels axpby_kernels_here{{run_axpby}, {run_axpby}, {run_axpby}, {run_axpby}};

}  // namespace
}  // namespace viewkit::detail::cpu
