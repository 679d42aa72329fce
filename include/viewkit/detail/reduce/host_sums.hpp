// How one CPU thread adds up a vector: with the SIMD kernels of src/cpu/, through a small buffer
// where the elements are strided, complex or narrower than the terms.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/reduce/cpu_sums.hpp>
#include <viewkit/detail/reduce/sums.hpp>
#include <viewkit/detail/reduce/tuning.hpp>

namespace viewkit::detail::reduce {

/// Where the `part`-th of `parts` near-equal pieces of `size` elements begins. Large pieces are
/// whole cache lines, so that every piece is as well aligned as the first.
inline Index piece_begin(Index size, Index part, Index parts) {
  const Index each = divide_up(size, parts);
  return lesser(size, part * (each < 1024 ? each : round_up(each, 64)));
}

inline constexpr Index buffer_reals = 1024;

template <class Sum, class Real>
void add_terms(Sum& sum, const Real* x, const Real* y, Index count) {
  static_cast<const cpu::SumKernel<Sum, Real>&>(cpu::sum_kernels()).add(sum, x, y, count);
}

/// The real parts of a matrix, or its imaginary ones.
template <class T>
Matrix<const RealOf<T>> part_of(const Matrix<const T>& x, int part = 0) {
  return {reinterpret_cast<const RealOf<T>*>(x.data) + part, x.rows, x.columns,
          reals_in<T> * x.row_stride, reals_in<T> * x.column_stride};
}

template <class Sum, class T>
inline constexpr bool is_simd_sum = std::is_same_v<Sum, FastSumOf<T>> && is_blas_type<T>;

/// Adds each row of x, times that of y unless its data is null, with a cpu::RowsKernel.
template <class Sum, class T>
void add_simd_rows(bool is_along, Sum* sums, const Matrix<const T>& x, const Matrix<const T>& y,
                   bool conjugates = true) {
  using Part = FastSumOf<RealOf<T>>;
  const cpu::RowsKernel<Part, RealOf<T>>& kernel = cpu::sum_kernels();
  (is_along ? kernel.add_along : kernel.add_across)[is_complex<T>](
      reinterpret_cast<Part*>(sums), {part_of(x), part_of(y), conjugates});
}

template <class T>
Matrix<const T> as_row(const Vector<const T>& v) {
  return {v.data, 1, v.size, 0, v.stride};
}

/// The real type in which the parts of Ts enter a Sum.
template <class Sum, class T>
using TermOf = std::conditional_t<std::is_same_v<Sum, SumWithParts<T, CompensatedSum<double>>>,
                                  double, Computed<T>>;

template <class Real, class T>
bool is_ready_for_simd(const Vector<const T>& v) {
  return v.stride == 1 && std::is_same_v<RealOf<T>, Real>;
}

/// The elements of `v`, or their real and imaginary parts in turn, side by side in memory.
template <class T, class Real>
const Real* contiguous_reals(const Vector<const T>& v, Real* buffer) {
  if (is_ready_for_simd<Real>(v)) return reinterpret_cast<const Real*>(v.data);
  if constexpr (is_floating<T> && !std::is_same_v<RealOf<T>, Real>) {
    if (v.stride == 1) {
      const auto* const reals = reinterpret_cast<const RealOf<T>*>(v.data);
      cpu::widen({reals, 1, v.size * reals_in<T>, 0, 1}, buffer, 0);
      return buffer;
    }
  }
  for (Index i = 0; i < v.size; ++i) {
    if constexpr (is_complex<T>) {
      buffer[2 * i] = v[i].real();
      buffer[2 * i + 1] = v[i].imag();
    } else {
      buffer[i] = static_cast<Computed<T>>(v[i]);
    }
  }
  return buffer;
}

/// Adds conj(x) y.
template <class Sum, class T>
void add_products(Sum& sum, const Vector<const T>& x, const Vector<const T>& y) {
  if constexpr (!is_binned<T>) {
    Sum local;
    for (Index i = 0; i < x.size; ++i) add_one(local, product_term<Sum>(x[i], y[i]));
    sum.join(local);
  } else {
    if constexpr (is_complex<T> && is_simd_sum<Sum, T>) {
      if (x.stride == 1 && y.stride == 1) return add_simd_rows(true, &sum, as_row(x), as_row(y));
    }
    using Real = TermOf<Sum, T>;
    const bool is_direct =
        !is_complex<T> && is_ready_for_simd<Real>(x) && is_ready_for_simd<Real>(y);
    const Index block = is_direct ? x.size : buffer_reals / reals_in<T>;
    for (Index first = 0; first < x.size; first += block) {
      alignas(64) Real x_buffer[buffer_reals];
      alignas(64) Real y_buffer[buffer_reals];
      const Index count = lesser(block, x.size - first);
      const auto* const xs = contiguous_reals(x.slice(first, count), x_buffer);
      const auto* const ys = contiguous_reals(y.slice(first, count), y_buffer);
      if constexpr (is_complex<T>) {
        // As real vectors, the real part is x . y and the imaginary part is (i x) . y.
        add_terms(sum.real, xs, ys, 2 * count);
        for (Index i = 0; i < 2 * count; i += 2) {
          const auto real = xs[i];
          x_buffer[i] = -xs[i + 1];
          x_buffer[i + 1] = real;
        }
        add_terms(sum.imaginary, x_buffer, ys, 2 * count);
      } else {
        add_terms(sum, xs, ys, count);
      }
    }
  }
}

template <class Sum, class T>
void add_elements(Sum& sum, const Vector<const T>& v) {
  if constexpr (!is_binned<T>) {
    Sum local;
    for (Index i = 0; i < v.size; ++i) add_one(local, element_term<Sum>(v[i]));
    sum.join(local);
  } else {
    if constexpr (is_complex<T> && is_simd_sum<Sum, T>) {
      if (v.stride == 1) return add_simd_rows(true, &sum, as_row(v), {});
    }
    using Real = TermOf<Sum, T>;
    const Index block = !is_complex<T> && is_ready_for_simd<Real>(v) ? v.size : buffer_reals;
    for (Index first = 0; first < v.size; first += block) {
      const Index count = lesser(block, v.size - first);
      if constexpr (is_complex<T>) {
        const auto* const reals = reinterpret_cast<const RealOf<T>*>(&v[first]);
        add_elements(sum.real, Vector<const RealOf<T>>{reals, count, 2 * v.stride});
        add_elements(sum.imaginary, Vector<const RealOf<T>>{reals + 1, count, 2 * v.stride});
      } else {
        alignas(64) Real buffer[buffer_reals];
        add_terms<Sum, Real>(sum, contiguous_reals(v.slice(first, count), buffer), nullptr, count);
      }
    }
  }
}

}  // namespace viewkit::detail::reduce
