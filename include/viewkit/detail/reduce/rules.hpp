// The rules and results of sums along axes. axes_problem.hpp says what their members mean.
#pragma once

#include <viewkit/detail/core/axes.hpp>
#include <viewkit/detail/reduce/host_sums.hpp>

namespace viewkit::detail::reduce {

/// The base of a rule to which zeros add nothing.
template <class SumType, class T, int operand_count = 1>
struct SumRule {
  using Sum = SumType;
  using Element = T;
  static constexpr int operands = operand_count;
  static constexpr bool has_simd_rows = false;
  static constexpr bool has_binned_rows = false;
  static constexpr bool conjugates = false;
  static constexpr bool drops_signs = false;

  template <class E>
  KOKKOS_FORCEINLINE_FUNCTION static E padding(const E&) {
    return E();
  }
};

/// The base of a rule whose terms are those of cpu::RowTerms.
template <class Sum, class T, int operands>
struct SimdSumRule : SumRule<Sum, T, operands> {
  static constexpr bool has_simd_rows = std::is_same_v<Sum, FastSumOf<T>> && is_blas_type<T>;
  static constexpr bool has_binned_rows =
      std::is_same_v<Sum, ReproducibleSumOf<T>> && is_blas_type<T>;
};

template <class Sum, class T>
struct Elements : SimdSumRule<Sum, T, 1> {
  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void add(Sum& sum, const T (&xs)[count], const T (&)[count]) const {
    decltype(element_term<Sum>(xs[0])) terms[count];
    VIEWKIT_UNROLL
    for (int k = 0; k < count; ++k) terms[k] = element_term<Sum>(xs[k]);
    sum.add(terms);
  }
  template <class X>
  void add_all(Sum& sum, const Matrix<const X>& x, const Matrix<const X>&) const {
    add_terms(*this, sum, x, x);
  }
};

/// conj(x) y, or x y.
template <class Sum, class T>
struct Products : SimdSumRule<Sum, T, 2> {
  bool conjugates = true;

  template <class X, class Y, int count>
  KOKKOS_FORCEINLINE_FUNCTION void add(Sum& sum, const X (&xs)[count], const Y (&ys)[count]) const {
    decltype(mixed_term<Sum, T>(xs[0], ys[0])) terms[count];
    VIEWKIT_UNROLL
    for (int k = 0; k < count; ++k) {
      terms[k] = mixed_term<Sum, T>(conjugate_if(!conjugates, xs[k]), ys[k]);
    }
    sum.add(terms);
  }
  template <class X, class Y>
  void add_all(Sum& sum, const Matrix<const X>& x, const Matrix<const Y>& y) const {
    add_terms(*this, sum, x, y);
  }
};

/// Adds conj(x) y on a CPU.
template <class Sum, class T>
void add_products(Sum& sum, const Vector<const T>& x, const Vector<const T>& y) {
  add_terms(Products<Sum, T>(), sum, as_row(x), as_row(y));
}

/// Rounds sums into `out`, unless MPI has asked for them as they are.
template <class Out>
struct Rounded {
  Out* out;
  void* unrounded = nullptr;

  template <class Sum>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Displacement& at, const Sum& sum) const {
    if (unrounded) {
      static_cast<Sum*>(unrounded)[at.out] = sum;
    } else {
      out[at.out] = value_of<Out>(sum);
    }
  }
};

}  // namespace viewkit::detail::reduce
