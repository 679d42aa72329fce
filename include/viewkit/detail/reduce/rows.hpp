// batched_dot, from the descriptors on.
#pragma once

#include <viewkit/detail/reduce/device_rows.hpp>
#include <viewkit/detail/reduce/host_rows.hpp>

namespace viewkit::detail::reduce {

/// There is at least one row.
template <class Exec, class T, class Out>
void row_dots(const Exec& exec, const Matrix<const T>& xs, const Matrix<const T>& ys,
              const Vector<Out>& out, Summation summation) {
  with_sum<T>("viewkit::batched_dot", summation, [&](auto empty) {
    using Sum = decltype(empty);
    if constexpr (runs_on_host<Exec>) {
      host_row_dots<Sum>(exec, xs, ys, out);
    } else {
      const RowPlan plan = plan_rows(
          xs.rows, divide_up(xs.columns, batch_size<T>), summation == Summation::fast ? 2 : 16,
          is_column_major(xs) && is_column_major(ys), exec.concurrency());
      device_row_dots<Sum>(exec, RowProducts<T>{xs, ys}, out, plan);
    }
  });
}

#define VIEWKIT_INSTANTIATE_ROW_DOTS(Exec, T, PREFIX)                               \
  PREFIX void row_dots(const Exec&, const Matrix<const T>&, const Matrix<const T>&, \
                       const Vector<T>&, Summation);

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_ROW_DOTS, extern template)

}  // namespace viewkit::detail::reduce
