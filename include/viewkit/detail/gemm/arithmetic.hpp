// From the Arithmetic that a caller asks for to the code that gives it.
#pragma once

#include <viewkit/arithmetic.hpp>
#include <viewkit/detail/gemm/batched.hpp>
#include <viewkit/detail/gemm/reproducible.hpp>

namespace viewkit::detail {

/// Throws Error unless the types have a written order, or are exact in any.
template <class T, class Result>
void require_order([[maybe_unused]] const char* function) {
  if constexpr (!is_blas_type<T> && !is_integer<T>) {
    fail(function,
         "Arithmetic::reproducible needs half precision, float, double, a complex type of those "
         "two, or integers");
  } else if constexpr (is_blas_type<T> && is_atomic_entry<Result>) {
    fail(function,
         "Arithmetic::reproducible cannot take an output with the Atomic memory trait, "
         "whose updates come in no fixed order");
  }
}

/// Runs a batch, unless the native kernels are the way to the arithmetic.
template <class Exec, class T, class Result>
bool ran_with(Arithmetic arithmetic, const Exec& exec, const char* function,
              const GemmBatch<T, AccumulatorOf<T>, Result>& batch) {
  if (arithmetic == Arithmetic::reproducible) require_order<T, Result>(function);
  if constexpr (is_blas_type<T> && std::is_same_v<T, Result>) {
    if (batch.first.m() == 0 || batch.first.n() == 0) return false;
    if (arithmetic == Arithmetic::reproducible) {
      run_reproducible(exec, function, batch);
      return true;
    }
  }
  if constexpr (has_path<Exec, T>(GemmPath::split) && std::is_same_v<T, Result>) {
    if (arithmetic == Arithmetic::emulated && split_is_faster(exec, batch)) {
      for (Index number = 0; number < batch.count(); ++number)
        run_gemm(exec, batch[number], GemmPath::split);
      return true;
    }
  }
  return false;
}

/// The same for one problem, of which a small one would notice the making of a batch.
template <class Exec, class T, class Result>
bool ran_with(Arithmetic arithmetic, const Exec& exec, const char* function,
              const GemmProblem<T, AccumulatorOf<T>, Result>& problem) {
  if (arithmetic == Arithmetic::native) return false;
  if constexpr (runs_on_host<Exec> && is_blas_type<T> && std::is_same_v<T, Result>) {
    GemmProblem<T> in_order = problem;
    in_order.is_reproducible = true;
    if (arithmetic == Arithmetic::reproducible && ran_as_small(exec, in_order)) return true;
  }
  return ran_with(arithmetic, exec, function, GemmBatch<T, AccumulatorOf<T>, Result>{problem});
}

}  // namespace viewkit::detail
