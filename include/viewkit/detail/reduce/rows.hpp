// batched_dot, from the descriptors on.
#pragma once

#include <viewkit/detail/reduce/device_rows.hpp>
#include <viewkit/detail/reduce/host_rows.hpp>

namespace viewkit::detail::reduce {

/// There is at least one row.
template <class Exec, class T, class Out = T>
void row_dots(const Exec& exec, const Matrix<const T>& xs, const Matrix<const T>& ys,
              const Vector<Out>& out, Summation summation) {
  with_sum<SummedAs<T, Out>>("viewkit::batched_dot", summation, [&](auto empty) {
    using Sum = decltype(empty);
    if constexpr (runs_on_host<Exec>) {
      host_row_dots<Sum>(exec, xs, ys, out);
    } else {
      const RowPlan plan = plan_rows(
          xs.rows, divide_up(xs.columns, batch_size<T>),
          summation == Summation::fast ? batches_per_fast_lane : batches_per_reproducible_lane,
          is_column_major(xs) && is_column_major(ys), exec.concurrency(), Backend<Exec>::warp_size);
      const bool tries = is_worth_a_trial(xs.rows * xs.columns, xs.rows, longest_row_for_a_trial);
      attempt_sums<Sum, has_trial_sums<Exec, Sum, Out>>(exec, tries, [&](const auto& attempt) {
        device_row_dots(exec, attempt, RowProducts<T>{xs, ys}, out, plan);
      });
    }
  });
}

VIEWKIT_FOR_SCALARS(extern template, row_dots)

}  // namespace viewkit::detail::reduce
