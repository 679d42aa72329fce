// dot and sum, from the descriptors on.
#pragma once

#include <viewkit/detail/kokkos/workspace.hpp>
#include <viewkit/detail/reduce/flat.hpp>

namespace viewkit::detail::reduce {

template <class Sum, class T, class Out = ResultOf<T>>
struct DotJob : MemberJoin {
  using Value = Sum;
  static constexpr Index batch = batch_size<T>;

  Vector<const T> x;
  Vector<const T> y;
  Out* result;  ///< May be null.

  KOKKOS_FORCEINLINE_FUNCTION Index runs() const { return 1; }
  KOKKOS_FORCEINLINE_FUNCTION Index length() const { return x.size; }
  Index bytes() const { return 2 * x.size * Index{sizeof(T)}; }
  KOKKOS_FORCEINLINE_FUNCTION void add_share(Sum& sum, Index, Index lane, Index lanes) const {
    add_products_share(sum, x, y, lane, lanes);
  }
  void add_range(Sum& sum, Index, Index first, Index count) const {
    add_products(sum, x.slice(first, count), y.slice(first, count));
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Sum& sum) const {
    if (result) *result = value_of<Out>(sum);
  }
};

template <class Sum, class T>
struct SumJob : MemberJoin, RunsJob<T> {
  using Value = Sum;

  KOKKOS_FORCEINLINE_FUNCTION void add_share(Sum& sum, Index run, Index lane, Index lanes) const {
    add_elements_share(sum, this->elements[run], lane, lanes);
  }
  void add_range(Sum& sum, Index run, Index first, Index count) const {
    add_elements(sum, this->elements[run].slice(first, count));
  }
};

// These two stop short of rounding, so that MPI can join the sums of its ranks.

template <class Sum, class Exec, class T>
Sum unrounded_dot(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y) {
  return reduce_job(exec, "viewkit::dot", DotJob<Sum, T>{{}, x, y, nullptr});
}

template <class Sum, class Exec, class T>
Sum unrounded_sum(const Exec& exec, const Strided<const T>& v) {
  return reduce_job(exec, "viewkit::sum", SumJob<Sum, T>{{}, {Runs<T>(v, false)}});
}

template <class Exec, class T>
ResultOf<T> dot_value(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y,
                      Summation summation) {
  return with_sum<T>("viewkit::dot", summation, [&](auto empty) {
    return value_of<ResultOf<T>>(unrounded_dot<decltype(empty)>(exec, x, y));
  });
}

template <class Exec, class T>
ResultOf<T> sum_value(const Exec& exec, const Strided<const T>& v, Summation summation) {
  return with_sum<T>("viewkit::sum", summation, [&](auto empty) {
    return value_of<ResultOf<T>>(unrounded_sum<decltype(empty)>(exec, v));
  });
}

template <class Exec, class T, class Out>
void dot_into(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y, Out* result,
              Summation summation) {
  with_sum<T>("viewkit::dot", summation, [&](auto empty) {
    using Sum = decltype(empty);
    const DotJob<Sum, T, Out> job{{}, x, y, result};
    if constexpr (runs_on_host<Exec>) {
      reduce_job(exec, "viewkit::dot", job);
    } else {
      // Kokkos waits unless it has a place on the device for the sum before rounding.
      const Workspace<Exec> workspace(exec, sizeof(Sum));
      Kokkos::View<Sum, typename Exec::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>> total(
          workspace.template data<Sum>());
      reduce_into(exec, "viewkit::dot", job, total);
    }
  });
}

/// For a result that only the host can write.
template <class Exec, class T, class Out>
void dot_into_host(const Exec& exec, const Vector<const T>& x, const Vector<const T>& y,
                   Out* result, Summation summation) {
  with_sum<T>("viewkit::dot", summation, [&](auto empty) {
    *result = value_of<Out>(unrounded_dot<decltype(empty)>(exec, x, y));
  });
}

#define VIEWKIT_INSTANTIATE_TOTALS_WITH(Sum, Exec, T, PREFIX)                                 \
  PREFIX Sum unrounded_dot<Sum>(const Exec&, const Vector<const T>&, const Vector<const T>&); \
  PREFIX Sum unrounded_sum<Sum>(const Exec&, const Strided<const T>&);

#define VIEWKIT_INSTANTIATE_TOTALS(Exec, T, PREFIX)                                           \
  VIEWKIT_INSTANTIATE_TOTALS_WITH(FastSumOf<T>, Exec, T, PREFIX)                              \
  VIEWKIT_INSTANTIATE_TOTALS_WITH(ReproducibleSumOf<T>, Exec, T, PREFIX)                      \
  PREFIX T dot_value(const Exec&, const Vector<const T>&, const Vector<const T>&, Summation); \
  PREFIX T sum_value(const Exec&, const Strided<const T>&, Summation);                        \
  PREFIX void dot_into(const Exec&, const Vector<const T>&, const Vector<const T>&, T*, Summation);

VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_TOTALS, extern template)

}  // namespace viewkit::detail::reduce
