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
         "Arithmetic::reproducible needs float, double, a complex type of either, or integers");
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

/// Finishes y from the sums of A x, with factors that only the device can read.
template <class T>
struct GemvFinishKernel {
  GemvProblem<T> problem;
  const T* sums;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    const T alpha = problem.results.alpha.get();
    const bool is_void = vector::is_zero(alpha);
    const GemmProblem<T> factors{is_void ? T(0) : alpha, {}, {}, problem.results.beta.get(), {}};
    factors.finish_in_order(problem.results.y[i * problem.y_stride], is_void ? T(0) : sums[i]);
  }
};

/// As a product with one column.
template <class Exec, class T>
void run_reproducible_gemv(const Exec& exec, const GemvProblem<T>& problem) {
  constexpr const char* function = "viewkit::gemv";
  const auto& [alpha, beta, y] = problem.results;
  const Index m = problem.a.rows, k = problem.a.columns;
  if (m == 0) return;
  const auto product = [&](const T& left, const T& right, T* out, Index stride) {
    run_reproducible<Exec, T>(exec, function,
                              {{left,
                                problem.a,
                                {problem.x.data, k, 1, problem.x.stride, 1},
                                right,
                                {out, m, 1, stride, 1},
                                problem.conjugate_a}});
  };
  if constexpr (runs_on_host<Exec>) {
    if (!Backend<Exec>::is_synchronous) fence(exec, function);
  } else if (alpha.parts || beta.parts) {
    const Workspace workspace(exec, m * sizeof(T));
    product(T(1), T(0), workspace.template data<T>(), 1);
    return launch_range(exec, function, m,
                        GemvFinishKernel<T>{problem, workspace.template data<T>()});
  }
  product(alpha.get(), beta.get(), y, problem.y_stride);
}

VIEWKIT_FOR_SCALARS(extern template, run_reproducible_gemv)

template <class Exec, class T, class Entry>
void run_gemv_with(Arithmetic arithmetic, const Exec& exec, const GemvProblem<T, Entry>& problem) {
  if (arithmetic != Arithmetic::reproducible) return run_gemv(exec, problem);
  require_order<T, Entry>("viewkit::gemv");
  if constexpr (std::is_same_v<T, Entry>) run_reproducible_gemv(exec, problem);
}

}  // namespace viewkit::detail
