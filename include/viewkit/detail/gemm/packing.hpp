// Where the As, Bs or Cs of a batch lie in a copy without gaps. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/any_number.hpp>
#include <viewkit/detail/gemm/batch.hpp>

namespace viewkit::detail {

/// Products in T, whose operands may have any types that widen to it.
template <class T, class Result = T>
using MixedBatch = GemmBatch<AnyNumber, T, Result>;

/// The same batch, whose operands must hold Es.
template <class E, class T>
GemmBatch<E, T, T> typed(const MixedBatch<T>& batch) {
  const auto& p = batch.first;
  return {{p.alpha, typed<E>(p.a), typed<E>(p.b), p.beta, p.c, p.conjugate_a, p.conjugate_b},
          batch.axes};
}

/// A place in a workspace, which is null while a plan is only explained.
template <class T>
T* buffer_at(char* workspace, Index offset) {
  return reinterpret_cast<T*>(workspace ? workspace + offset : nullptr);
}

/// Where the two reals of a complex number go.
enum class Parts {
  none,
  together,
  as_columns,  ///< Of a real matrix with twice as many.
};

template <class T>
inline constexpr Parts parts_in = (is_complex<T>) ? Parts::together : Parts::none;

/// The dimensions keep their order in memory, so nothing is transposed, unless the copy
/// `deinterleaves`. What problems share stays shared. The copy's distances count reals or, with
/// Parts::none, elements.
class Packing {
 public:
  Axes walk;  ///< Over every element once: x in the original, and y in the copy.
  Index reals = 0;
  Index part_stride = 1;

  /// Of no elements.
  Packing() = default;

  /// `step` is the member of the batch's steps that belongs to x.
  template <class E>
  Packing(const Matrix<E>& x, const Axes& batch, StepOf step, Parts parts,
          bool deinterleaves = false)
      : step_(step), parts_(parts) {
    rows_.extent = x.rows;
    rows_.step.x = x.row_stride;
    columns_.extent = x.columns;
    columns_.step.x = x.column_stride;
    lay_out(batch, deinterleaves);
  }

  /// Rounded up, so that another copy can follow.
  template <class T>
  Index bytes() const {
    return round_up(reals * Index{sizeof(RealOf<T>)}, 256);
  }

  /// Makes `x` and its steps in `batch` those of the copy.
  template <class E, class Pointer>
  void redirect(Matrix<E>& x, Axes& batch, Pointer copy) const {
    const bool has_columns = parts_ == Parts::as_columns;
    const Index unit = parts_ == Parts::together ? 2 : 1;
    x = {copy, rows_.extent, (has_columns ? 2 : 1) * columns_.extent, rows_.step.y / unit,
         has_columns ? part_stride : columns_.step.y / unit};
    for (int d = 0; d < batch.rank; ++d) batch.at[d].step.*step_ = batch_.at[d].step.y / unit;
  }

 private:
  void lay_out(const Axes& batch, bool deinterleaves);

  StepOf step_ = nullptr;
  Parts parts_ = Parts::none;
  Axis rows_;  // These three have the steps of `walk`.
  Axis columns_;
  Axes batch_;
};

}  // namespace viewkit::detail
