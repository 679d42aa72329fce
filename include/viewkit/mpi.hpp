// Reductions and files for Views that are spread across MPI ranks. Link viewkit::mpi.
//
// Each reduction treats the ranks' Views as one, joined in rank order, waits for `exec` and gives
// every rank the same result. A rank's View may be empty. An Error on one rank is thrown on all,
// and so is one for ranks that disagree in types, options or the extents of an output. With
// Summation::reproducible, the bits are those of one process. A scalar result takes one
// MPI_Allreduce of host memory, and any other at most two.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/compare.hpp>
#include <viewkit/detail/mpi/comparison.hpp>
#include <viewkit/detail/mpi/files.hpp>
#include <viewkit/detail/mpi/sums.hpp>
#include <viewkit/detail/reduce/inner_products.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/inner_products.hpp>
#include <viewkit/minmax.hpp>
#include <viewkit/norm.hpp>
#include <viewkit/npy.hpp>

namespace viewkit::mpi {

/// As viewkit::dot.
template <class Exec, class X, class Y, detail::IfExecutionSpace<Exec> = 0>
auto dot(MPI_Comm comm, const Exec& exec, const X& x, const Y& y,
         Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_DOT_OPERANDS("viewkit::mpi::dot", X, Y);
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::dot", "x and y", Exec, X, Y);
  constexpr const char* function = "viewkit::mpi::dot";
  using T = reduce::CommonOf<X, Y>;
  const detail::Exchange exchange(function, comm, detail::request_for<T>(summation));
  return detail::total_over_ranks<reduce::ResultOf<T>>(exchange, [&] {
    const detail::Call call(exec, "viewkit::dot", x, y);
    reduce::require_same_extents(function, x, y);
    return reduce::WholeDot<X, Y>(x, y).total(exec, summation);
  });
}

template <class X, class Y, detail::IfNotExecutionSpace<X> = 0>
auto dot(MPI_Comm comm, const X& x, const Y& y, Summation summation = Summation::fast) {
  return mpi::dot(comm, detail::default_instance<X>(), x, y, summation);
}

/// `axes` must include 0.
template <class Exec, class X, class Y, class Out, detail::IfExecutionSpace<Exec> = 0>
void dot(MPI_Comm comm, const Exec& exec, const X& x, const Y& y, const Along& axes, const Out& out,
         Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  using detail::Argument;
  VIEWKIT_ASSERT_DOT_OPERANDS("viewkit::mpi::dot", X, Y);
  VIEWKIT_ASSERT_OUTPUT("viewkit::mpi::dot", "out", Out, X, Y);
  VIEWKIT_ASSERT_DELIVERS("viewkit::mpi::dot", "out", Exec, Out);
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::dot", "x and y", Exec, X, Y);
  using T = detail::KernelType<reduce::CommonOf<X, Y, Out>>;
  constexpr const char* function = "viewkit::mpi::dot";
  const detail::Exchange exchange(function, comm,
                                  detail::request_for<reduce::CommonOf<X, Y, Out>>(summation) +
                                      detail::request_into(out, axes));
  const auto launch = [&](const detail::Shape& shape, const reduce::Rounded<T>& results) {
    detail::require_first_axis(function, axes);
    reduce::require_same_extents(function, x, y);
    reduce::require_reduction(function, axes, Argument("out", out), Argument("x", x),
                              Argument("y", y));
    reduce::dots_along(exec, function, reduce::problem_along(axes, shape, x, y), results,
                       summation);
  };
  detail::sums_over_ranks_by<T>(summation, exchange, exec, out, launch, x, y);
}

template <class X, class Y, class Out>
void dot(MPI_Comm comm, const X& x, const Y& y, const Along& axes, const Out& out,
         Summation summation = Summation::fast) {
  mpi::dot(comm, detail::default_instance<X>(), x, y, axes, out, summation);
}

/// As viewkit::inner_products.
template <class Exec, class X, class Y, class Out, detail::IfExecutionSpace<Exec> = 0>
void inner_products(MPI_Comm comm, const Exec& exec, const X& x, const Y& y, const Out& out,
                    Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_INNER_PRODUCTS("viewkit::mpi::inner_products", X, Y, Out);
  VIEWKIT_ASSERT_DELIVERS("viewkit::mpi::inner_products", "out", Exec, Out);
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::inner_products", "X and Y", Exec, X, Y);
  using T = detail::KernelType<reduce::CommonOf<X, Y, Out>>;
  constexpr const char* function = "viewkit::mpi::inner_products";
  const detail::Exchange exchange(
      function, comm,
      detail::request_for<reduce::CommonOf<X, Y, Out>>(summation) + detail::request_into(out));
  const auto launch = [&](const detail::Shape& shape, const reduce::Rounded<T>& results) {
    reduce::require_inner_products(function, x, y, out);
    reduce::inner_products_into(exec, function, x, y, shape, results, summation);
  };
  detail::sums_over_ranks_by<T>(summation, exchange, exec, out, launch, x, y);
}

template <class X, class Y, class Out, detail::IfNotExecutionSpace<X> = 0>
void inner_products(MPI_Comm comm, const X& x, const Y& y, const Out& out,
                    Summation summation = Summation::fast) {
  mpi::inner_products(comm, detail::default_instance<X>(), x, y, out, summation);
}

/// As viewkit::sum.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
auto sum(MPI_Comm comm, const Exec& exec, const View& v, Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_NUMBERS("viewkit::mpi::sum", View);
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::sum", "v", Exec, View);
  using T = detail::ElementOf<View>;
  const detail::Exchange exchange("viewkit::mpi::sum", comm, detail::request_for<T>(summation));
  return detail::total_over_ranks<reduce::ResultOf<T>>(exchange, [&] {
    const detail::Call call(exec, "viewkit::sum", v);
    return reduce::sum_total(exec, reduce::terms_of(v), summation);
  });
}

template <class View>
auto sum(MPI_Comm comm, const View& v, Summation summation = Summation::fast) {
  return mpi::sum(comm, detail::default_instance<View>(), v, summation);
}

/// `axes` must include 0.
template <class Exec, class View, class Out, detail::IfExecutionSpace<Exec> = 0>
void sum(MPI_Comm comm, const Exec& exec, const View& v, const Along& axes, const Out& out,
         Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_NUMBERS("viewkit::mpi::sum", View);
  VIEWKIT_ASSERT_OUTPUT("viewkit::mpi::sum", "out", Out, View, View);
  VIEWKIT_ASSERT_DELIVERS("viewkit::mpi::sum", "out", Exec, Out);
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::sum", "v", Exec, View);
  using T = reduce::SummedAs<detail::KernelElementOf<View>, detail::ElementOf<Out>>;
  constexpr const char* function = "viewkit::mpi::sum";
  const detail::Exchange exchange(
      function, comm,
      detail::request_for<detail::ElementOf<View>>(summation) + detail::request_into(out, axes));
  const auto launch = [&](const detail::Shape& shape, const reduce::Rounded<T>& results) {
    detail::require_first_axis(function, axes);
    reduce::require_reduction(function, axes, detail::Argument("out", out),
                              detail::Argument("v", v));
    reduce::sums_along(exec, reduce::problem_along(axes, shape, v), results, summation);
  };
  detail::sums_over_ranks_by<T>(summation, exchange, exec, out, launch, v);
}

template <class View, class Out>
void sum(MPI_Comm comm, const View& v, const Along& axes, const Out& out,
         Summation summation = Summation::fast) {
  mpi::sum(comm, detail::default_instance<View>(), v, axes, out, summation);
}

/// As viewkit::norm.
template <class Exec, class X, detail::IfExecutionSpace<Exec> = 0>
auto norm(MPI_Comm comm, const Exec& exec, const X& x, Norm kind = Norm::two,
          Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_BLAS_VIEW("viewkit::mpi::norm", "x", X);
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::norm", "x", Exec, X);
  using T = detail::ElementOf<X>;
  const detail::Exchange exchange("viewkit::mpi::norm", comm,
                                  detail::request_for<T>(kind, summation));
  return detail::total_over_ranks<detail::RealOf<T>>(exchange, [&] {
    const detail::Call call(exec, "viewkit::norm", x);
    return detail::vector::norm_total(exec, detail::reduce::terms_of(x), kind, summation);
  });
}

template <class X, detail::IfNotExecutionSpace<X> = 0>
auto norm(MPI_Comm comm, const X& x, Norm kind = Norm::two, Summation summation = Summation::fast) {
  return mpi::norm(comm, detail::default_instance<X>(), x, kind, summation);
}

/// `axes` must include 0.
template <class Exec, class X, class Out, detail::IfExecutionSpace<Exec> = 0>
void norm(MPI_Comm comm, const Exec& exec, const X& x, const Along& axes, const Out& out,
          Norm kind = Norm::two, Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_BLAS_VIEW("viewkit::mpi::norm", "x", X);
  VIEWKIT_ASSERT_NORM_OUTPUT("viewkit::mpi::norm", "out", Out);
  VIEWKIT_ASSERT_DELIVERS("viewkit::mpi::norm", "out", Exec, Out);
  VIEWKIT_ASSERT_REACHES("viewkit::mpi::norm", "x", Exec, X);
  using T = detail::KernelElementOf<X>;
  using Real = reduce::SummedAs<detail::RealOf<T>, detail::ElementOf<Out>>;
  constexpr const char* function = "viewkit::mpi::norm";
  const detail::Exchange exchange(
      function, comm,
      detail::request_for<detail::ElementOf<X>>(kind, summation) + detail::request_into(out, axes));
  const auto launch = [&](const detail::Shape& shape, const reduce::Rounded<Real>& results) {
    detail::require_first_axis(function, axes);
    reduce::require_reduction(function, axes, detail::Argument("out", out),
                              detail::Argument("x", x));
    detail::vector::norms_along(exec, reduce::problem_along(axes, shape, x), results, kind,
                                summation);
  };
  detail::vector::with_norm<T, detail::vector::ModulusFor<T, Real>>(
      kind, summation, [&](auto rule) {
        detail::sums_over_ranks<typename decltype(rule)::Sum, Real>(exchange, exec, out, launch, x);
      });
}

template <class X, class Out>
void norm(MPI_Comm comm, const X& x, const Along& axes, const Out& out, Norm kind = Norm::two,
          Summation summation = Summation::fast) {
  mpi::norm(comm, detail::default_instance<X>(), x, axes, out, kind, summation);
}

/// The norm of everything, into a rank-0 View.
template <class Exec, class X, class Result, detail::IfExecutionSpace<Exec> = 0>
void norm(MPI_Comm comm, const Exec& exec, const X& x, const Result& result, Norm kind = Norm::two,
          Summation summation = Summation::fast) {
  VIEWKIT_ASSERT_BLAS_VIEW("viewkit::mpi::norm", "x", X);
  VIEWKIT_ASSERT_RANK("viewkit::mpi::norm", "result", Result, 0);
  mpi::norm(comm, exec, x, Along{detail::rank_in(x), {0, 1, 2, 3, 4, 5, 6, 7}}, result, kind,
            summation);
}

template <class X, class Result, detail::IfNotExecutionSpace<X> = 0>
void norm(MPI_Comm comm, const X& x, const Result& result, Norm kind = Norm::two,
          Summation summation = Summation::fast) {
  mpi::norm(comm, detail::default_instance<X>(), x, result, kind, summation);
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
  const auto elements = reduce::elements_of(v);
  const detail::Index size = elements.shape.size();
  const detail::Exchange exchange("viewkit::mpi::minmax", comm, detail::request_for<T>(how));

  if constexpr (!std::is_same_v<How, NanPolicy>) {
    const auto own = [&] {
      if (size == 0) return detail::RankExtremes<T>{};
      const MinMax<T> local = viewkit::minmax(exec, v, how);
      return detail::RankExtremes<T>{
          size, {{{local.min, local.min_index}, {local.max, local.max_index}}, {}}};
    };
    const auto found = detail::extremes_over_ranks(exchange, own, how).numbers;
    return MinMax<T>{found.min.held, found.max.held, found.min.position, found.max.position};
  } else if constexpr (reduce::is_ordered_number<T>) {
    const auto own = [&] {
      const detail::Call call(exec, "viewkit::minmax", v);
      return detail::RankExtremes<detail::Computed<T>>{size,
                                                       reduce::number_extremes(exec, elements)};
    };
    const auto found = detail::extremes_over_ranks(exchange, own, reduce::Less())
                           .result(how == NanPolicy::propagate);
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
  const detail::Exchange exchange("viewkit::mpi::compare", comm,
                                  " with the tolerance " + detail::option_text(tolerance));
  return detail::compare_over_ranks(
      exchange, detail::shape_of(actual), detail::origin_of(actual), tolerance, [&] {
        const detail::Call call(exec, "viewkit::compare", actual, expected);
        return detail::examine(exec, actual, expected, tolerance);
      });
}

template <class Actual, class Expected, detail::IfNotExecutionSpace<Actual> = 0>
Comparison compare(MPI_Comm comm, const Actual& actual, const Expected& expected,
                   const Tolerance& tolerance = Tolerance::exact()) {
  return mpi::compare(comm, detail::default_instance<Actual>(), actual, expected, tolerance);
}

/// Writes the ranks' Views, stacked along their first index, as one row-major file at rank 0's
/// `path`. A View without rows may have any other extents. If it throws, the old file is untouched.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
void save_npy(MPI_Comm comm, const Exec& exec, const std::string& path, const View& view) {
  VIEWKIT_ASSERT_ARRAY("viewkit::mpi::save_npy", "view", View);
  static_assert(detail::is_view_of_ranks<View, 1>,
                "viewkit::mpi::save_npy: view must have rank 1 or more");
  detail::save_over_ranks(detail::Exchange("viewkit::mpi::save_npy", comm), exec, path, view);
}

template <class View>
void save_npy(MPI_Comm comm, const std::string& path, const View& view) {
  mpi::save_npy(comm, detail::default_instance<View>(), path, view);
}

/// Fills the ranks' Views from rank 0's `path`. Stacked, they must have the file's extents. If it
/// throws for the file's shape, length or values, no rank has written anything.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
void load_npy(MPI_Comm comm, const Exec& exec, const std::string& path, const View& view) {
  VIEWKIT_ASSERT_ARRAY("viewkit::mpi::load_npy", "view", View);
  static_assert(detail::is_view_of_ranks<View, 1>,
                "viewkit::mpi::load_npy: view must have rank 1 or more");
  static_assert(detail::is_writable<View>, "viewkit::mpi::load_npy: view must not be const");
  detail::load_over_ranks(detail::Exchange("viewkit::mpi::load_npy", comm), exec, path, view);
}

template <class View>
void load_npy(MPI_Comm comm, const std::string& path, const View& view) {
  mpi::load_npy(comm, detail::default_instance<View>(), path, view);
}

}  // namespace viewkit::mpi

#include <viewkit/detail/core/epilogue.hpp>
