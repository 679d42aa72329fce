// Kernels that only update C, an entry for each work item in row-major order. Needs no Kokkos.
#pragma once

#include <viewkit/detail/gemm/problem.hpp>

namespace viewkit::detail {

/// C = beta C.
template <class Problem>
struct ScaleKernel {
  using Accumulator = typename Problem::Accumulator;
  using Result = typename Problem::Result;

  Problem problem;

  VIEWKIT_INLINE void operator()(Index position) const {
    Result& entry = problem.c(position / problem.n(), position % problem.n());
    if constexpr (is_atomic_entry<Result>) {
      entry.update(problem.beta, Accumulator(0));
    } else {
      entry = convert<Result>(problem.reads_c() ? scaled(problem.beta, convert<Accumulator>(entry))
                                                : Accumulator(0));
    }
  }
};

/// C = alpha `product` + beta C.
template <class Problem>
struct FinishKernel {
  Problem problem;
  Matrix<const typename Problem::Operand> product;

  VIEWKIT_INLINE void operator()(Index position) const {
    const Index i = position / problem.n();
    const Index j = position % problem.n();
    problem.store(i, j, convert<typename Problem::Accumulator>(product(i, j)));
  }
};

}  // namespace viewkit::detail
