// The SIMD sums of src/cpu/. Needs no Kokkos.
#pragma once

#include <viewkit/detail/copy/cpu_conversions.hpp>
#include <viewkit/detail/reduce/binned_sum.hpp>
#include <viewkit/detail/reduce/fast_sums.hpp>

namespace viewkit::detail::cpu {

/// The terms of row i are x(i, j) y(i, j), or x(i, j) if y's data is null.
///
/// For complex numbers, x and y are the real parts, with strides in reals, and a complex sum is two
/// neighbouring real ones.
template <class Real>
struct RowTerms {
  Matrix<const Real> x;
  Matrix<const Real> y;
  bool is_complex = false;
  bool conjugates = false;   ///< x, in a complex product.
  bool drops_signs = false;  ///< Of a real x that has no y.

  /// As Matrix::copied.
  VIEWKIT_INLINE RowTerms copied() const {
    return {x.copied(), y.copied(), is_complex, conjugates, drops_signs};
  }
  VIEWKIT_INLINE RowTerms block(Index i, Index j, Index rows, Index columns) const {
    return {x.block(i, j, rows, columns), y.data ? y.block(i, j, rows, columns) : y, is_complex,
            conjugates, drops_signs};
  }
};

template <class Sum, class Real>
struct SumKernel {
  /// Adds all terms to one sum. Rows are contiguous.
  void (*add_all)(Sum* sum, const RowTerms<Real>& terms);
};

/// These add each row to its own fast sum.
template <class Sum, class Real>
struct RowsKernel {
  /// For contiguous rows.
  void (*add_along)(Sum* sums, const RowTerms<Real>& terms);
  /// For contiguous columns, or in y a row stride of 0.
  void (*add_across)(Sum* sums, const RowTerms<Real>& terms);
};

inline constexpr Index most_rounded_terms = 1 << 12;

/// The same for reproducible sums, with any strides.
template <class Real>
struct BinnedRowsKernel {
  void (*add_rows)(reduce::BinnedSum* sums, const RowTerms<Real>& terms);

  /// For rows that are whole sums, of 1 to `most_rounded_terms` terms. Stores each sum, or with
  /// `takes_root` the square root of its real part. The stride of `results` counts reals.
  /// Returns false if a result, such as one near the end of the range, needs the general way.
  bool (*round_rows)(const Vector<Real>& results, const RowTerms<Real>& terms, bool takes_root);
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
