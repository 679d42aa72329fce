// Whether the products of a batch run together or one by one.
#pragma once

#include <viewkit/detail/gemm/dispatch.hpp>
#include <viewkit/detail/gemm/small_products.hpp>

namespace viewkit::detail {

template <class Exec, class Batch>
void run_batched_gemm(const Exec& exec, const Batch& given) {
  const Batch batch = given.with_row_major_c();
  const auto& first = batch.first;
  if (batch.count == 0 || first.changes_nothing()) return;

  constexpr DispatchTuning tuning = dispatch_tuning<Exec>;
  const Index work = first.m() * first.n() * greater(first.k(), tuning.store_terms);
  if (work < tuning.lone_cube * tuning.lone_cube * tuning.lone_cube) {
    return run_small_products(exec, batch, "viewkit::batched_gemm");
  }
  for (Index number = 0; number < batch.count; ++number) {
    run_gemm(exec, batch[number], GemmPath::automatic);
  }
}

}  // namespace viewkit::detail
