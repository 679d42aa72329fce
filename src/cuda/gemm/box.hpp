// A block's share of a batch: a few problems of a line, some rows and columns of each, some terms.
#pragma once

#include <viewkit/detail/gemm/batch.hpp>

#include "cuda/divisor.hpp"

namespace viewkit::detail::cuda {

/// All that planning needs of a batch: no addresses, and strides in elements.
struct BatchLayout {
  Index m, n, k;
  Index problems;  ///< In a line.
  Index lines;
  Index a[3], b[3], c[3];  ///< Between the problems of a line, between rows, and between columns.
  Index element_bytes;     ///< In C...
  Index operand_bytes;     ///< ...and in A and B.
  Index reads_c;
  Index is_interleaved;
  Index chain_terms;  ///< Those of order.hpp, or 0 if any order will do.

  template <class Operand, class T>
  static BatchLayout of(const GemmBatch<Operand, T, T>& batch) {
    const auto& first = batch.first;
    const auto& [problems, step] = batch.line();
    return {first.m(),
            first.n(),
            first.k(),
            problems,
            batch.count() / problems,
            {step.x, first.a.row_stride, first.a.column_stride},
            {step.y, first.b.row_stride, first.b.column_stride},
            {step.out, first.c.row_stride, first.c.column_stride},
            sizeof(T),
            sizeof(Operand),
            first.reads_c(),
            batch.is_interleaved(),
            first.is_reproducible ? detail::chain_terms<T> : 0};
  }
};

struct Box {
  int problems;
  int rows;
  int columns;
  int terms;
};

/// Where a block's boxes begin.
struct Corner {
  int line;
  int problem;
  int row;
  int column;
};

/// The boxes that cover a batch, whose extents are under 2^31.
struct BoxGrid {
  Box box;
  Divisor groups;
  Divisor down;
  Divisor across;

  BoxGrid(const BatchLayout& batch, const Box& size)
      : box(size),
        groups(divide_up(batch.problems, box.problems)),
        down(divide_up(batch.m, box.rows)),
        across(divide_up(batch.n, box.columns)) {}

  Index boxes_in_line() const { return Index{groups.value} * down.value * across.value; }

  /// Blocks that run at the same time share operands, or the cache lines of interleaved problems.
  VIEWKIT_INLINE Corner corner(int block) const {
    const int column = across.divide(block) * box.columns;
    const int row = down.divide(block) * box.rows;
    const int problem = groups.divide(block) * box.problems;
    return {block, problem, row, column};
  }
};

}  // namespace viewkit::detail::cuda
