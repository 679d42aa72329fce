// Joins the ranks' sums and extremes. Sums are rounded only after that.
#pragma once

#include <viewkit/detail/mpi/exchange.hpp>
#include <viewkit/detail/reduce/extremes.hpp>
#include <viewkit/detail/reduce/store.hpp>

namespace viewkit::detail {

/// `local()` returns this rank's Total or NormTotal.
template <class Result, class Local>
Result total_over_ranks(const char* function, MPI_Comm comm, const Local& local) {
  struct Part {
    decltype(local()) total;
    bool has_mixed_options;
  };
  const Part all =
      Exchange(function, comm)
          .join_one([&] { return Part{local(), false}; },
                    [](Part& earlier, const Part& later) {
                      earlier.has_mixed_options |=
                          later.has_mixed_options || !earlier.total.has_options_of(later.total);
                      if (!earlier.has_mixed_options) earlier.total.join(later.total);
                    });
  if (all.has_mixed_options) fail(function, "every rank must ask for the same Summation and Norm");
  return all.total.template value<Result>();
}

/// Fills `out` with sums of the extents of `shape`. launch(Shape, Rounded<Precompiled>) checks this
/// rank's arguments and starts its share, into an output of that Shape. Waits for `exec`.
template <class Sum, class Precompiled, class Exec, class Out, class Launch>
void sums_over_ranks(const char* function, MPI_Comm comm, const Exec& exec, const Shape& shape,
                     const Out& out, const Launch& launch) {
  using Element = KernelElementOf<Out>;
  const Index count = shape.size();
  const auto compute = [&](Sum* sums) {
    reduce::fetch_sums<Precompiled>(
        exec, function, sums, count,
        [&](const reduce::Rounded<Precompiled>& results) { launch(packed(shape), results); });
  };
  const auto deliver = [&](const Sum* sums) {
    const Workspace rounded(Kokkos::DefaultHostExecutionSpace(), count * sizeof(Element));
    for (Index i = 0; i < count; ++i)
      rounded.template data<Element>()[i] = reduce::value_of<Element>(sums[i]);
    const RawView to = raw_view_of<Exec>(out);
    copy_raw(exec, to, to.packed_at(rounded.template data<char>()));
    wait_for(exec, function);
  };
  Exchange(function, comm)
      .join_each<Sum>(
          count, compute, [](Sum& earlier, const Sum& later) { earlier.join(later); }, deliver);
}

/// The extents that a reduction over the ranks' rows leaves.
template <class View>
Shape rest_of(const View& view, const Along& axes) {
  return reduce::part_of(shape_of(view), ~(reduce::set_of(axes) | 1));
}

inline void require_first_axis(const char* function, const Along& axes) {
  if ((reduce::set_of(axes) & 1) == 0)
    fail(function, "along must include axis 0, which the ranks share");
}

/// The extremes of one or more ranks, with positions in their own `size` elements.
template <class Held>
struct RankExtremes {
  Index size;
  reduce::NumberExtremes<Held> found;
};

/// `local()` returns this rank's RankExtremes. Throws if there are no elements at all.
template <class Local, class Order>
auto extremes_over_ranks(MPI_Comm comm, const Local& local, const Order& less) {
  using Part = decltype(local());
  const Part all =
      Exchange("viewkit::mpi::minmax", comm).join_one(local, [&](Part& earlier, Part later) {
        for (auto* candidate :
             {&later.found.numbers.min, &later.found.numbers.max, &later.found.nan}) {
          if (candidate->exists()) candidate->position += earlier.size;
        }
        earlier.found.numbers.join(later.found.numbers, less);
        if (!earlier.found.nan.exists()) earlier.found.nan = later.found.nan;
        earlier.size += later.size;
      });
  if (all.size == 0) fail("viewkit::mpi::minmax", "v must not be empty on every rank");
  return all.found;
}

}  // namespace viewkit::detail
