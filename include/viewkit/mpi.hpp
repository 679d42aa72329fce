// Reductions over Views that are spread across MPI ranks. Link viewkit::mpi.
//
// Each function is collective, treats the ranks' Views as one, joined in rank order, waits for
// `exec` and gives every rank the same result. A rank's View may be empty. An Error on one rank is
// thrown on all. MPI only sees host memory.
#pragma once

#include <viewkit/compare.hpp>
#include <viewkit/detail/mpi/join.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/minmax.hpp>

namespace viewkit::mpi {

/// As viewkit::dot. With Summation::reproducible, the bits are those of one process.
template <class Exec, class X, class Y, detail::IfExecutionSpace<Exec> = 0>
auto dot(MPI_Comm comm, const Exec& exec, const X& x, const Y& y,
         Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_OPERANDS("viewkit::mpi::dot", "x and y", X, Y, 1);
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::dot", "x and y", Exec, X, Y);
  using T = const detail::KernelElementOf<X>;
  const detail::Region region("viewkit::mpi::dot");
  return detail::sum_over_ranks<detail::ElementOf<X>>("viewkit::mpi::dot", comm, [&] {
    const detail::Call call(exec, "viewkit::dot", x, y);
    detail::reduce::require_same_length("viewkit::mpi::dot", x, y);
    return detail::reduce::dot_total(exec, detail::vector_of<T>(x), detail::vector_of<T>(y),
                                     summation);
  });
}

template <class X, class Y, detail::IfNotExecutionSpace<X> = 0>
auto dot(MPI_Comm comm, const X& x, const Y& y, Summation summation = Summation::fast) {
  return mpi::dot(comm, detail::default_instance<X>(), x, y, summation);
}

/// As viewkit::sum. With Summation::reproducible, the bits are those of one process.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
auto sum(MPI_Comm comm, const Exec& exec, const View& v, Summation summation = Summation::fast) {
  static_assert(detail::reduce::is_view_of_numbers<View>,
                "viewkit::mpi::sum: v must be a Kokkos::View of numbers");
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::sum", "v", Exec, View);
  const detail::Region region("viewkit::mpi::sum");
  return detail::sum_over_ranks<detail::ElementOf<View>>("viewkit::mpi::sum", comm, [&] {
    const detail::Call call(exec, "viewkit::sum", v);
    return detail::reduce::sum_total(exec, detail::reduce::terms_of(v), summation);
  });
}

template <class View>
auto sum(MPI_Comm comm, const View& v, Summation summation = Summation::fast) {
  return mpi::sum(comm, detail::default_instance<View>(), v, summation);
}

/// As viewkit::minmax, with positions that count the elements of the ranks before. An order `less`
/// is also called on the host, and elements travel as bytes.
template <class Exec, class View, class How = NanPolicy, detail::IfExecutionSpace<Exec> = 0>
auto minmax(MPI_Comm comm, const Exec& exec, const View& v, const How& how = NanPolicy::propagate) {
  VIEWKIT_ASSERT_ORDERED("viewkit::mpi::minmax", View, How);
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::minmax", "v", Exec, View);
  namespace reduce = detail::reduce;
  using T = detail::ElementOf<View>;
  static_assert(std::is_trivially_destructible_v<T> && std::is_default_constructible_v<T>,
                "viewkit::mpi::minmax: the elements of v must be plain data");
  const detail::Region region("viewkit::mpi::minmax");
  const detail::Exchange exchange("viewkit::mpi::minmax", comm);
  const auto elements = reduce::elements_of(v);
  const detail::Index size = elements.shape.size();

  if constexpr (!std::is_same_v<How, NanPolicy>) {
    const auto parts = exchange.gather([&] {
      if (size == 0) return detail::RankExtremes<T>{};
      const MinMax<T> local = viewkit::minmax(exec, v, how);
      return detail::RankExtremes<T>{
          size, {{{local.min, local.min_index}, {local.max, local.max_index}}, {}}};
    });
    const auto found = detail::join_extremes(parts, how).numbers;
    return MinMax<T>{found.min.held, found.max.held, found.min.position, found.max.position};
  } else if constexpr (reduce::is_ordered_number<T>) {
    const auto parts = exchange.gather([&] {
      const detail::Call call(exec, "viewkit::minmax", v);
      return detail::RankExtremes<detail::Computed<T>>{size,
                                                       reduce::number_extremes(exec, elements)};
    });
    const auto found =
        detail::join_extremes(parts, reduce::Less()).result(how == NanPolicy::propagate);
    if (!found.min.exists()) {
      detail::fail("viewkit::mpi::minmax", "v holds only NaN, which NanPolicy::skip leaves out");
    }
    return reduce::minmax_of<T>(found);
  } else {
    return mpi::minmax(comm, exec, v, reduce::Less());
  }
}

template <class View, class How = NanPolicy, detail::IfNotExecutionSpace<View> = 0>
auto minmax(MPI_Comm comm, const View& v, const How& how = NanPolicy::propagate) {
  return mpi::minmax(comm, detail::default_instance<View>(), v, how);
}

/// As viewkit::compare. Indices are those of the Views stacked along their first dimension. Shapes
/// that differ on one rank give a failed Comparison on all.
template <class Exec, class Actual, class Expected, detail::IfExecutionSpace<Exec> = 0>
Comparison compare(MPI_Comm comm, const Exec& exec, const Actual& actual, const Expected& expected,
                   const Tolerance& tolerance = Tolerance::exact()) {
  static_assert(detail::is_view<Actual>, "viewkit::mpi::compare: actual must be a Kokkos::View");
  const detail::Region region("viewkit::mpi::compare");
  return detail::compare_over_ranks(
      comm, detail::shape_of(actual), tolerance, [&](detail::Index first_position) {
        const detail::Call call(exec, "viewkit::compare", actual, expected);
        return detail::examine(exec, actual, expected, tolerance, first_position);
      });
}

template <class Actual, class Expected, detail::IfNotExecutionSpace<Actual> = 0>
Comparison compare(MPI_Comm comm, const Actual& actual, const Expected& expected,
                   const Tolerance& tolerance = Tolerance::exact()) {
  return mpi::compare(comm, detail::default_instance<Actual>(), actual, expected, tolerance);
}

}  // namespace viewkit::mpi
