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

  template <class E>
  KOKKOS_FORCEINLINE_FUNCTION static E padding(const E&) {
    return E();
  }
};

template <class Sum, class T>
inline constexpr bool is_binned_sum = std::is_same_v<Sum, ReproducibleSumOf<T>> && is_blas_type<T>;

template <class Sum, class T>
struct Elements : SumRule<Sum, T> {
  static constexpr bool has_simd_rows = is_simd_sum<Sum, T>;
  static constexpr bool has_binned_rows = is_binned_sum<Sum, T>;
  static constexpr bool conjugates = false;

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void add(Sum& sum, const T (&xs)[count], const T (&)[count]) const {
    decltype(element_term<Sum>(xs[0])) terms[count];
    VIEWKIT_UNROLL
    for (int k = 0; k < count; ++k) terms[k] = element_term<Sum>(xs[k]);
    sum.add(terms);
  }
  void add_run(Sum& sum, const Vector<const T>& x, const Vector<const T>&) const {
    add_elements(sum, x);
  }
};

/// conj(x) y, or x y.
template <class Sum, class T>
struct Products : SumRule<Sum, T, 2> {
  static constexpr bool has_simd_rows = is_simd_sum<Sum, T>;
  static constexpr bool has_binned_rows = is_binned_sum<Sum, T>;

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
  void add_run(Sum& sum, const Vector<const T>& x, const Vector<const T>& y) const {
    if (conjugates || !is_complex<T>) return add_products(sum, x, y);
    constexpr Index block = buffer_reals / 2;
    T conjugated[block];
    for (Index first = 0; first < x.size; first += block) {
      const Index count = lesser(block, x.size - first);
      for (Index i = 0; i < count; ++i) conjugated[i] = conjugate_if(true, x[first + i]);
      add_products(sum, Vector<const T>{conjugated, count, 1}, y.slice(first, count));
    }
  }
};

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
