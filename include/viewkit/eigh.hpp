// Eigenvalues and eigenvectors of small Hermitian matrices.
//
// As is ... x n x n, and values ... x n, where "..." stands for the indices of the batch, which may
// be any number or none. Only the lower triangles are read, without the imaginary parts of the
// diagonals. A status is 0, or 1 with NaN for results if the matrix is not finite. The calls do not
// block. They throw Error if the extents disagree, or if an output overlaps another argument.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/eigh.hpp>

namespace viewkit {

/// Writes the eigenvalues, which are real and in ascending order.
template <class Exec, class As, class Values, class Status, detail::IfExecutionSpace<Exec> = 0>
void batched_eigh(const Exec& exec, const As& as, const Values& values, const Status& status,
                  Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_eigh", "As", As);
  VIEWKIT_ASSERT_VALUES("viewkit::batched_eigh", Values, As);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_eigh", "status", Status, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_eigh", "every View", Exec, As, Values, Status);
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_eigh", input("As", as, Side::n, Side::n),
                         output("values", values, Side::n), output("status", status));
  const auto& [a, w, s] = call.operands;
  call.run(Eigh<detail::KernelElementOf<As>>::batch(call.shape, a, w, nullptr, s), arithmetic);
}

/// Also writes orthonormal vectors. Column j belongs to value j.
template <class Exec, class As, class Values, class Vectors, class Status,
          detail::IfExecutionSpace<Exec> = 0>
void batched_eigh(const Exec& exec, const As& as, const Values& values, const Vectors& vectors,
                  const Status& status, Arithmetic arithmetic = Arithmetic::native) {
  VIEWKIT_ASSERT_STACK("viewkit::batched_eigh", "As", As);
  VIEWKIT_ASSERT_VALUES("viewkit::batched_eigh", Values, As);
  VIEWKIT_ASSERT_RESULTS("viewkit::batched_eigh", "vectors", Vectors, As);
  VIEWKIT_ASSERT_STATUS("viewkit::batched_eigh", "status", Status, As);
  VIEWKIT_ASSERT_REACHES("viewkit::batched_eigh", "every View", Exec, As, Values, Vectors, Status);
  using namespace detail::solve;

  const BatchedCall call(exec, "viewkit::batched_eigh", input("As", as, Side::n, Side::n),
                         output("values", values, Side::n),
                         output("vectors", vectors, Side::n, Side::n), output("status", status));
  const auto& [a, w, z, s] = call.operands;
  call.run(Eigh<detail::KernelElementOf<As>>::batch(call.shape, a, w, &z, s), arithmetic);
}

template <class As, class Values, class Status, detail::IfNotExecutionSpace<As> = 0>
void batched_eigh(const As& as, const Values& values, const Status& status,
                  Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_eigh(detail::default_instance<As>(), as, values, status, arithmetic);
}

template <class As, class Values, class Vectors, class Status, detail::IfNotExecutionSpace<As> = 0>
void batched_eigh(const As& as, const Values& values, const Vectors& vectors, const Status& status,
                  Arithmetic arithmetic = Arithmetic::native) {
  viewkit::batched_eigh(detail::default_instance<As>(), as, values, vectors, status, arithmetic);
}

VIEWKIT_EXPLAIN_MISSING_STATUS(batched_eigh, 2)

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
