// The SIMD sums of src/cpu/. Needs no Kokkos.
#pragma once

#include <viewkit/detail/copy/cpu_conversions.hpp>
#include <viewkit/detail/reduce/binned_sum.hpp>
#include <viewkit/detail/reduce/fast_sums.hpp>

namespace viewkit::detail::cpu {

template <class Sum, class Real>
struct SumKernel {
  /// Adds x[i] * y[i] for i below `count`, or x[i] where y is null.
  void (*add)(Sum& sum, const Real* x, const Real* y, Index count);
};

/// The terms of row i are x(i, j) y(i, j), or x(i, j) if y's data is null.
template <class Real>
struct RowTerms {
  Matrix<const Real> x;
  Matrix<const Real> y;
  /// Whether products are subtracted. Between complex numbers, whether x is conjugated.
  bool negates = false;
};

/// These add each row to its fast sum. The kernels at [1] take complex numbers: their matrices are
/// the real parts, with strides in reals, and each row has two neighbouring sums.
template <class Sum, class Real>
struct RowsKernel {
  /// For contiguous rows.
  void (*add_along[2])(Sum* sums, const RowTerms<Real>& terms);
  /// For contiguous columns, or in y a row stride of 0.
  void (*add_across[2])(Sum* sums, const RowTerms<Real>& terms);
};

inline constexpr Index most_rounded_terms = 1 << 14;

/// The same for reproducible sums of reals, with any strides.
template <class Real>
struct BinnedRowsKernel {
  void (*add_rows)(const Vector<reduce::BinnedSum>& sums, const RowTerms<Real>& terms);
  /// For rows that are whole sums, of 1 to `most_rounded_terms` terms.
  void (*round_rows)(const Vector<Real>& results, const RowTerms<Real>& terms);
};

struct SumKernels : SumKernel<reduce::FloatSum, float>,
                    SumKernel<reduce::CompensatedSum<double>, double>,
                    SumKernel<reduce::BinnedSum, float>,
                    SumKernel<reduce::BinnedSum, double>,
                    RowsKernel<reduce::FloatSum, float>,
                    RowsKernel<reduce::CompensatedSum<double>, double>,
                    BinnedRowsKernel<float>,
                    BinnedRowsKernel<double> {};

/// The kernels for this CPU.
const SumKernels& sum_kernels();

}  // namespace viewkit::detail::cpu
