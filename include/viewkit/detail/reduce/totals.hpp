// dot and sum, from the descriptors on.
#pragma once

#include <viewkit/detail/reduce/flat.hpp>
#include <viewkit/detail/reduce/host_total.hpp>
#include <viewkit/detail/reduce/rules.hpp>

namespace viewkit::detail::reduce {

template <class Sum, class T>
struct DotJob : MemberJoin {
  using Value = Sum;
  static constexpr Index batch = batch_size<T>;

  Vector<const T> x;
  Vector<const T> y;

  KOKKOS_FORCEINLINE_FUNCTION Index runs() const { return 1; }
  KOKKOS_FORCEINLINE_FUNCTION Index length() const { return x.size; }
  bool has_interleaved_runs() const { return false; }
  Index bytes() const { return 2 * x.size * Index{sizeof(T)}; }
  KOKKOS_FORCEINLINE_FUNCTION void add_share(Sum& sum, Index, Index lane, Index lanes) const {
    add_products_share(sum, x, y, lane, lanes);
  }
  void add_range(Sum& sum, Index, Index first, Index count) const {
    add_products(sum, x.slice(first, count), y.slice(first, count));
  }
};

/// For a SumRule with one operand, on a GPU.
template <class Rule, class T = typename Rule::Element>
struct SumJob : MemberJoin, RunsJob<T> {
  using Value = typename Rule::Sum;

  KOKKOS_FORCEINLINE_FUNCTION void add_share(Value& sum, Index run, Index lane, Index lanes) const {
    add_elements_share<Rule>(sum, this->elements[run], lane, lanes);
  }
};

/// Waits for `exec`.
template <class Exec, class Rule, class T>
typename Rule::Sum total_of(const Exec& exec, const char* label, const Rule& rule,
                            const Strided<const T>& v) {
  if constexpr (runs_on_host<Exec>) {
    return host_total(exec, label, rule, Axes::of(v.shape, v.shape, {}), v.data, v.data);
  } else {
    return reduce_job(exec, label, SumJob<Rule>{{}, {Runs<T>(v, false)}});
  }
}

// These two wait for `exec`. They stop short of rounding, so that MPI can join its ranks' sums.

template <class Exec, class T>
Total<T> dot_total(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y,
                   Summation summation) {
  Total<T> total{summation, {}, {}};
  with_sum<T>("viewkit::dot", summation, [&](auto empty) {
    total.set(reduce_job(exec, "viewkit::dot", DotJob<decltype(empty), T>{{}, x, y}));
  });
  return total;
}

template <class Exec, class T, class Wide = T>
Total<Wide> sum_total(const Exec& exec, const Strided<const T>& v, Summation summation) {
  Total<Wide> total{summation, {}, {}};
  with_sum<Wide>("viewkit::sum", summation, [&](auto empty) {
    total.set(total_of(exec, "viewkit::sum", Elements<decltype(empty), T>(), v));
  });
  return total;
}

/// Does not block.
template <class Exec, class T, class Out = T>
void dot_into(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y,
              const Rounded<Out>& result, Summation summation) {
  with_sum<T>("viewkit::dot", summation, [&](auto empty) {
    reduce_job(exec, "viewkit::dot", DotJob<decltype(empty), T>{{}, x, y}, result);
  });
}

VIEWKIT_FOR_SCALARS(extern template, dot_total)
VIEWKIT_FOR_SCALARS(extern template, sum_total)
VIEWKIT_FOR_SCALARS(extern template, dot_into)

}  // namespace viewkit::detail::reduce
