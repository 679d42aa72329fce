// Joins the ranks' comparisons.
#pragma once

#include <algorithm>

#include <viewkit/detail/compare/driver.hpp>
#include <viewkit/detail/mpi/exchange.hpp>
#include <viewkit/detail/mpi/request.hpp>

namespace viewkit::detail {

/// What one or more ranks have found, with positions in their own elements.
struct RankFindings {
  /// The Views stacked along their first dimension or, if the others differ, laid end to end.
  Shape shape;
  Origin origin{};  ///< That of the first View with elements.
  bool is_stacked = true;
  int wrong_shape_rank = INT_MAX;
  Tally tally;
  int holders[Tally::listed] = {};  ///< The rank of each listed mismatch.

  RankFindings() = default;
  RankFindings(int rank, const Shape& own_shape, const Origin& own_origin, const Findings& own)
      : shape(own_shape),
        origin(own_origin),
        is_stacked(shape.rank > 0),
        wrong_shape_rank(own.shape_error.empty() ? INT_MAX : rank),
        tally(own.tally) {
    std::fill_n(holders, Tally::listed, rank);
  }

  int listed() const { return lesser<Index>(tally.mismatches, Tally::listed); }

  void join(const RankFindings& later) {
    std::copy_n(later.holders, Tally::listed - listed(), holders + listed());
    tally.join(later.tally.moved_by(shape.size()));
    wrong_shape_rank = lesser(wrong_shape_rank, later.wrong_shape_rank);
    stack(later);
  }

  Shape whole_shape() const {
    return is_stacked && shape.size() > 0 ? shape : Shape{1, {shape.size()}, {1}};
  }

 private:
  void stack(const RankFindings& later) {
    const Shape& more = later.shape;
    if (more.size() == 0) return;
    if (shape.size() == 0) {
      shape = more;
      origin = later.origin;
      is_stacked = later.is_stacked;
    } else if (is_stacked && later.is_stacked &&
               std::equal(shape.extents + 1, shape.extents + shape.rank, more.extents + 1,
                          more.extents + more.rank)) {
      shape.extents[0] += more.extents[0];
    } else {
      shape = {1, {shape.size() + more.size()}, {1}};
      is_stacked = false;
    }
  }
};

/// `examine()` returns this rank's Findings. Only the text of a failure takes further messages.
template <class Examine>
Comparison compare_over_ranks(const Exchange& exchange, const Shape& shape, const Origin& origin,
                              const Tolerance& tolerance, const Examine& examine) {
  Findings own;
  const RankFindings found = exchange.join_one(
      [&] { return RankFindings(exchange.rank(), shape, origin, own = examine()); },
      [](RankFindings& earlier, const RankFindings& later) { earlier.join(later); });

  Findings all;
  if (found.wrong_shape_rank != INT_MAX) {
    exchange.broadcast(own.shape_error, found.wrong_shape_rank);
    all.shape_error = own.shape_error + " on rank " + std::to_string(found.wrong_shape_rank);
  } else {
    all.tally = found.tally;
    for (int i = 0, next_own = 0; i < found.listed(); ++i) {
      const int rank = found.holders[i];
      Mismatch& mismatch = all.first_mismatches.emplace_back();
      if (rank == exchange.rank()) mismatch = own.first_mismatches[next_own++];
      mismatch.position = found.tally.first[i];
      exchange.broadcast(mismatch.actual, rank);
      exchange.broadcast(mismatch.expected, rank);
      exchange.broadcast(mismatch.ulps, rank);
    }
  }
  return make_comparison(std::move(all), found.whole_shape(), tolerance,
                         found.is_stacked ? found.origin : Origin());
}

}  // namespace viewkit::detail
