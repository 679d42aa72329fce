// X^T Y on a CPU's microkernels, with compensated sums. Needs no Kokkos.
//
// The parts of a complex column count as two real columns.
#pragma once

#include <viewkit/detail/core/complex.hpp>
#include <viewkit/detail/reduce/fast_sums.hpp>

namespace viewkit::detail::cpu {

/// A task adds one split of the rows, for one band of the columns of X. `T` is Unaligned.
template <class T>
class InnerProducts {
 public:
  using Real = RealOf<T>;

  /// It is fastest if Y has more columns than X.
  InnerProducts(const Matrix<const T>& x, const Matrix<const T>& y, Index threads);

  Index splits() const { return splits_; }
  Index tasks() const { return splits_ * bands_; }
  Index workspace_reals() const { return place_of(0, 0, splits_); }

  void run(Index task, Real* workspace) const;

  /// Of real columns i and j. It is not finite if a term or a sum was not.
  reduce::CompensatedSum<double> partial(const Real* workspace, Index i, Index j,
                                         Index split) const {
    const Real* const total = workspace + place_of(i, j, split);
    return {{}, total[0], total[pitch_]};
  }

 private:
  /// A row has the totals, and then their errors.
  Index place_of(Index i, Index j, Index split) const {
    return 2 * pitch_ * (split * reals_in<T> * x_.columns + i) + j;
  }

  Matrix<const T> x_;
  Matrix<const T> y_;
  Index pitch_;
  Index splits_;
  Index bands_;
};

}  // namespace viewkit::detail::cpu
