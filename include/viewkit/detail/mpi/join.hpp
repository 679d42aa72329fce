// Joins the ranks' partial results. Every rank does so in rank order, and so gets the same bits.
#pragma once

#include <algorithm>
#include <optional>

#include <viewkit/detail/compare/driver.hpp>
#include <viewkit/detail/mpi/exchange.hpp>
#include <viewkit/detail/reduce/extremes.hpp>

namespace viewkit::detail {

/// `local()` returns this rank's Total of elements of type T.
template <class T, class Local>
reduce::ResultOf<T> sum_over_ranks(const char* function, MPI_Comm comm, const Local& local) {
  const auto parts = Exchange(function, comm).gather(local);
  decltype(local()) total{parts[0].summation, {}, {}};
  for (const auto& part : parts) {
    if (part.summation != total.summation)
      fail(function, "every rank must ask for the same Summation");
    total.join(part);
  }
  return total.template value<reduce::ResultOf<T>>();
}

/// One rank's extremes, with positions in its own `size` elements.
template <class Held>
struct RankExtremes {
  Index size;
  reduce::NumberExtremes<Held> found;
};

/// Throws if there are no elements at all.
template <class Held, class Order>
reduce::NumberExtremes<Held> join_extremes(std::vector<RankExtremes<Held>> parts,
                                           const Order& less) {
  reduce::NumberExtremes<Held> total;
  Index before = 0;
  for (auto& [size, found] : parts) {
    for (auto* candidate : {&found.numbers.min, &found.numbers.max, &found.nan}) {
      if (candidate->exists()) candidate->position += before;
    }
    total.numbers.join(found.numbers, less);
    if (!total.nan.exists()) total.nan = found.nan;
    before += size;
  }
  if (before == 0) fail("viewkit::mpi::minmax", "v must not be empty on every rank");
  return total;
}

/// The extents of the ranks' Views stacked along their first dimension or, if the other dimensions
/// differ, laid end to end.
inline Shape joined_shape(const std::vector<Shape>& shapes) {
  std::optional<Shape> stacked;
  Index size = 0;
  bool fits = true;
  for (const Shape& shape : shapes) {
    if (shape.size() == 0) continue;
    size += shape.size();
    fits = fits && shape.rank > 0;
    if (!stacked) {
      stacked = shape;
      continue;
    }
    fits = fits && std::equal(shape.extents + 1, shape.extents + shape.rank, stacked->extents + 1,
                              stacked->extents + stacked->rank);
    stacked->extents[0] += shape.extents[0];
  }
  return stacked && fits ? *stacked : Shape{1, {size}, {1}};
}

/// `examine(first_position)` returns this rank's Findings.
template <class Examine>
Comparison compare_over_ranks(MPI_Comm comm, const Shape& shape, const Tolerance& tolerance,
                              const Examine& examine) {
  const Exchange exchange("viewkit::mpi::compare", comm);
  const auto shapes = exchange.gather([&] { return shape; });
  Index before = 0;
  for (int rank = 0; rank < exchange.rank(); ++rank) before += shapes[rank].size();

  struct Part {
    Tally tally;
    int listed;
    bool is_misfit;
  };
  Findings mine;
  const auto parts = exchange.gather([&] {
    mine = examine(before);
    return Part{mine.tally, static_cast<int>(mine.first_mismatches.size()),
                !mine.shape_error.empty()};
  });

  Findings all;
  for (int rank = 0; rank < static_cast<int>(parts.size()); ++rank) {
    if (parts[rank].is_misfit) {
      exchange.broadcast(mine.shape_error, rank);
      all = {{}, {}, mine.shape_error + " on rank " + std::to_string(rank)};
      break;
    }
    all.tally.join(parts[rank].tally);
    for (int i = 0; i < parts[rank].listed && all.first_mismatches.size() < Tally::listed; ++i) {
      Mismatch& mismatch = all.first_mismatches.emplace_back();
      if (rank == exchange.rank()) mismatch = mine.first_mismatches[i];
      exchange.broadcast(mismatch.position, rank);
      exchange.broadcast(mismatch.actual, rank);
      exchange.broadcast(mismatch.expected, rank);
      exchange.broadcast(mismatch.ulps, rank);
    }
  }
  return make_comparison(std::move(all), joined_shape(shapes), tolerance);
}

}  // namespace viewkit::detail
