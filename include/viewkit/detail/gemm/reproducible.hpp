// Arithmetic::reproducible: which kernels can keep the order of order.hpp for a batch.
#pragma once

#include <viewkit/detail/gemm/dispatch.hpp>
#include <viewkit/detail/gemm/small_products.hpp>
#include <viewkit/detail/gemm/spans.hpp>

namespace viewkit::detail {

template <class Exec, class T>
void reproduce_on_cpu(const Exec& exec, const char* label, GemmBatch<T> batch) {
  GemmProblem<T>& first = batch.first;
  if (first.k() == 0) {  // One term of 0 has the same sum.
    static const T zero(0);
    first.a = {&zero, first.m(), 1, 0, 0};
    first.b = {&zero, 1, first.n(), 0, 0};
    for (Axis& axis : batch.axes.at) axis.step.x = axis.step.y = 0;
  }
  const Index groups = divide_up(first.k(), group_terms<T>);
  if (batch.count() > 1 && groups == 1 && suits_one_thread_each(exec, batch))
    return batched_gemm_cpu(exec, label, batch);

  const Region region(label);
  const auto multiply = [&](const GemmBatch<T>& piece) {
    for (Index number = 0; number < piece.count(); ++number) {
      if (!ran_as_small(exec, piece[number])) gemm_cpu(exec, piece[number]);
    }
  };
  groups == 1 ? multiply(batch) : for_each_piece(batch, groups, multiply);
}

/// On a GPU, without tuned kernels.
template <class Exec, class T>
void reproduce_portably(const Exec& exec, const char* label, const GemmBatch<T>& batch) {
  const auto multiply = [&](const GemmBatch<T>& chains) {
    const bool fills_tiles = lesser(chains.first.m(), chains.first.n()) >= least_tiled_side;
    fills_tiles && !chains.is_interleaved() ? gemm_tiled(exec, chains)
                                            : run_small_products(exec, label, chains);
  };
  multiply_in_spans(exec, label, batch, chain_terms<T>, multiply);
}

/// For a batch that is not empty, of a BLAS type.
template <class Exec, class T>
void run_reproducible(const Exec& exec, const char* label, const GemmBatch<T>& given) {
  GemmBatch<T> batch{given.first.without_void_product(), given.axes};
  batch.first.is_reproducible = true;
  batch = batch.with_row_major_c().with_telling_strides();

  if constexpr (runs_on_host<Exec>) {
    reproduce_on_cpu(exec, label, batch);
  } else {
    if constexpr (has_cuda_kernels<Exec>) {
      if (batch.first.k() > 0 && batch.first.has_aligned_elements())
        return reproduce_on_cuda(exec, label, batch.template as<Aligned<T>>());
    }
    reproduce_portably(exec, label, batch);
  }
}

VIEWKIT_FOR_SCALARS(extern template, run_reproducible)

}  // namespace viewkit::detail
