// The cache blocks of a reproducible product. Its chains may be deeper than a block, and its sums
// must be whole before they meet beta C, so both are carried from one block to the next.
#pragma once

#include <cmath>

#include "cpu/gemm/blocks.hpp"

namespace viewkit::detail::cpu {

/// Where a product keeps its sums between blocks, and for how much of C at a time.
template <class T>
struct CarryPlan {
  bool totals_in_c;  ///< What is not read may hold them.
  bool parts_chains;
  Index rows;
  Index columns;
  Index row_stride;

  /// For at most one group of terms, and buffers of so many bytes in all.
  CarryPlan(const GemmProblem<T>& problem, const Blocking& plan, Index bytes)
      : totals_in_c(!problem.reads_c() && has_contiguous_rows(problem.c)),
        parts_chains(problem.k() > chain_terms<T> && plan.block.k < chain_terms<T>),
        rows(problem.m()),
        columns(problem.n()) {
    const Index entries = bytes / Index{sizeof(T)} / greater(buffers(), 1);
    if (buffers() > 0) {
      const Index most = greater(static_cast<Index>(std::sqrt(entries)), entries / 2 / rows);
      columns = lesser(columns, round_up(equal_part(columns, most), plan.tile.n));
    }
    row_stride = packed_row_stride<T>(columns);
    if (buffers() > 0) rows = equal_part(rows, entries / row_stride);
  }

  /// Enough for a part of that size in one piece, unless it is very large.
  static Index bytes_for(const GemmProblem<T>& problem, const Blocking& plan, const Extents& part) {
    constexpr Index least = 32 << 10, most = 16 << 20;
    const int count = CarryPlan(problem, plan, least).buffers();
    const Index bytes = 2 * count * part.m * packed_row_stride<T>(part.n) * sizeof(T);
    return count == 0 ? 0 : greater(least, lesser(bytes, most));
  }

  int buffers() const { return !totals_in_c + parts_chains; }
};

/// Runs a thin product whose long operand has contiguous terms, as native ones run by dots.
template <class T>
VIEWKIT_INLINE bool ran_transposing([[maybe_unused]] const GemmProblem<T>& problem) {
  if constexpr (!is_complex<T>) {
    const GemmKernels<T>& kernels = architecture().gemm<T>().in_order_if(true);
    const auto suits = [&](const GemmProblem<T>& p, Index least_columns) {
      return p.m() <= most_transposing_rows && p.n() >= least_columns && p.b.row_stride == 1 &&
             !has_contiguous_rows(p.b) && p.k() >= kernels.lanes;
    };
    const bool as_it_is = suits(problem, 2);
    if (as_it_is || suits(problem.transposed(), kernels.lanes)) {
      kernels.multiply_transposing(as_it_is ? problem : problem.transposed());
      return true;
    }
  }
  return false;
}

/// Runs a product whose few entries would leave a microkernel waiting for its sums.
template <class T>
VIEWKIT_INLINE bool ran_by_chains(const GemmProblem<T>& problem, bool is_swapped) {
  if (problem.m() * problem.n() > most_entries_by_chains || problem.k() < 3 * chain_terms<T>)
    return false;
  const auto& kernels = architecture().gemm<RealOf<T>>();
  if constexpr (is_complex<T>) {
    kernels.complex_chains(
        (is_swapped ? problem.transposed() : problem).template as<Unaligned<T>>());
  } else {
    kernels.real_chains(problem);
  }
  return true;
}

/// multiply_blocks for at most one group of terms.
template <class T, class Real>
void multiply_in_order(const GemmProblem<T>& problem, const Displacement& next,
                       const Blocking& plan, Real* a_buffer, Real* b_buffer, T* sum_buffer,
                       Index sum_bytes) {
  constexpr Index chain = chain_terms<T>;
  const Index k = problem.k();
  if (ran_by_chains(problem, plan.is_swapped) || ran_transposing(problem)) return;
  if (k <= plan.block.k)
    return multiply_blocks(problem, next, plan, a_buffer, b_buffer, &no_carry<Real>);

  const CarryPlan<T> room(problem, plan, sum_bytes);
  const auto multiply = [&](const GemmProblem<T>& piece) {
    const auto buffer = [&](Index number) {
      return Matrix<T>{sum_buffer + number * piece.m() * room.row_stride, piece.m(), piece.n(),
                       room.row_stride, 1};
    };
    const Matrix<T> totals = room.totals_in_c ? piece.c : buffer(0);
    const Matrix<T> chains = room.parts_chains ? buffer(!room.totals_in_c) : totals;
    const auto rows_of = [](bool is_due, const Matrix<T>& sums) {
      return CarriedRows<Real>{is_due ? parts_of(*sums.data) : nullptr,
                               sums.row_stride * reals_in<T>};
    };
    for (Index p = 0, end = 0; p < k; p = end) {
      end = lesser(lesser(p + plan.block.k, p / chain * chain + chain), k);
      const bool ends_chain = end % chain == 0 || end == k;
      GemmProblem<T> block = piece.terms(p, end - p);
      block.alpha = end == k ? piece.alpha : T(1);
      block.beta = end == k ? piece.beta : T(0);
      block.c = end == k ? piece.c : ends_chain ? totals : chains;
      const Carry<Real> carry{rows_of(p % chain != 0, chains),
                              rows_of(ends_chain && p >= chain, totals)};
      multiply_blocks(block, next, plan, a_buffer, b_buffer, &carry);
    }
  };
  for (Index i = 0; i < problem.m(); i += room.rows) {
    for (Index j = 0; j < problem.n(); j += room.columns)
      multiply(problem.part(i, j, 0, room.rows, room.columns, k));
  }
}

}  // namespace viewkit::detail::cpu
