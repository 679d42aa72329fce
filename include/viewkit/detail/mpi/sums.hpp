// Joins the ranks' sums and extremes. Sums are rounded only after that.
#pragma once

#include <viewkit/detail/mpi/exchange.hpp>
#include <viewkit/detail/mpi/request.hpp>
#include <viewkit/detail/reduce/extremes.hpp>
#include <viewkit/detail/reduce/store.hpp>

namespace viewkit::detail {

/// `local()` returns this rank's Total or NormTotal.
template <class Result, class Local>
Result total_over_ranks(const Exchange& exchange, const Local& local) {
  return exchange.join_one(local, [](auto& earlier, const auto& later) { earlier.join(later); })
      .template value<Result>();
}

/// Such a View adds nothing to a sum, whatever its other extents.
template <class View>
bool has_no_rows(const View& view) {
  return rank_in(view) == 0 ? !data_of(view) : shape_of(view).extents[0] == 0;
}

/// Fills `out` with the Sums over all ranks. launch(Shape, Rounded<Precompiled>) checks this rank's
/// `inputs` and starts its share, into an output of that Shape. Waits for `exec`.
template <class Sum, class Precompiled, class Exec, class Out, class Launch, class... Inputs>
void sums_over_ranks(const Exchange& exchange, const Exec& exec, const Out& out,
                     const Launch& launch, const Inputs&... inputs) {
  using Element = KernelElementOf<Out>;
  const char* const function = exchange.function();
  const Shape shape = packed(shape_of(out));
  const Index count = shape.size();
  std::optional<Call<Exec>> call;
  const auto compute = [&](Sum* sums) {
    call.emplace(exec, function, inputs..., out);
    if ((has_no_rows(inputs) && ...))
      return require_separate_output(function, Argument("out", out));
    reduce::fetch_sums<Precompiled>(
        exec, function, sums, count,
        [&](const reduce::Rounded<Precompiled>& results) { launch(shape, results); });
  };
  const auto deliver = [&](const Sum* sums) {
    const Workspace rounded(Kokkos::DefaultHostExecutionSpace(), count * sizeof(Element));
    for (Index i = 0; i < count; ++i)
      rounded.template data<Element>()[i] = reduce::value_of<Element>(sums[i]);
    const RawView to = raw_view_of<Exec>(out);
    copy_raw(exec, to, to.packed_at(rounded.template data<char>()));
    wait_for(exec, function);
  };
  exchange.join_each<Sum>(
      count, compute, [](Sum& earlier, const Sum& later) { earlier.join(later); }, deliver);
}

/// The same with the accumulator that T and `summation` ask for. If there is none, `launch` throws.
template <class T, class... Arguments>
void sums_over_ranks_by(Summation summation, const Arguments&... arguments) {
  if (summation == Summation::fast) return sums_over_ranks<reduce::FastSumOf<T>, T>(arguments...);
  sums_over_ranks<reduce::ReproducibleSumOf<T>, T>(arguments...);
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
auto extremes_over_ranks(const Exchange& exchange, const Local& local, const Order& less) {
  using Part = decltype(local());
  const Part all = exchange.join_one(local, [&](Part& earlier, Part later) {
    for (auto* candidate : {&later.found.numbers.min, &later.found.numbers.max, &later.found.nan}) {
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
