// Which kernels a batch goes to, and whether its products run together or one by one.
#pragma once

#include <viewkit/detail/gemm/dispatch.hpp>
#include <viewkit/detail/gemm/small_products.hpp>

namespace viewkit::detail {

template <class Exec, class T, class Result = T>
void run_batched_gemm(const Exec& exec, const char* label,
                      const GemmBatch<T, AccumulatorOf<T>, Result>& given) {
  const auto batch = given.with_row_major_c().with_telling_strides();
  const auto& first = batch.first;
  if (first.changes_nothing()) return;
  const auto one_by_one = [&] {
    for (Index number = 0; number < batch.count(); ++number)
      run_gemm(exec, batch[number], GemmPath::automatic);
  };
  if (batch.count() == 1 || first.k() > longest_product) return one_by_one();

  if constexpr (is_blas_type<T> && std::is_same_v<T, Result> && runs_on_host<Exec>) {
    if (!suits_one_thread_each(exec, batch)) return one_by_one();
    if (first.k() > 0 && first.k() <= longest_chain) return batched_gemm_cpu(exec, label, batch);
  } else if constexpr (is_blas_type<T> && std::is_same_v<T, Result> && has_cuda_kernels<Exec>) {
    if (first.k() > 0 && first.has_aligned_elements())
      return gemm_cuda(exec, label, batch.template as<Aligned<T>>());
  }

  constexpr double side = runs_on_host<Exec> ? cpu_lone_cube : gpu_lone_cube;
  constexpr Index store_terms = 16;  // What storing an entry costs.
  if (1.0 * first.m() * first.n() * greater(first.k(), store_terms) >= side * side * side)
    return one_by_one();
  run_small_products(exec, label, batch);
}

VIEWKIT_FOR_SCALARS(extern template, run_batched_gemm)

}  // namespace viewkit::detail
