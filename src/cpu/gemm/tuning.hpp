// The CPU GEMM's tuning numbers, and which of them and of the kernels this CPU gets.
#pragma once

#include "cpu/gemm/kernels.hpp"

namespace viewkit::detail::cpu {

struct GemmTuning {
  /// Steps of k in a cache block, counted in reals. C is read and written once for each block.
  Index block_depth;
  /// The size of a block of B, unless half the level 2 cache is less.
  Index block_bytes;
  /// Rows of A that are packed at a time.
  Index block_rows;
  /// B stays in place if it is used for no more rows of C than this...
  Index unpacked_rows;
  /// ...and either operand does if a block of it spans no more bytes than this.
  Index unpacked_bytes;
  /// The most parts for each thread, in a product that is large enough.
  Index parts_per_thread;
};

/// What shares a product among threads. All are times, in vector multiply-adds.
struct GemmCosts {
  Index launch;  ///< Starting a parallel region...
  Index wake;    ///< ...and for each thread in the pool, used or not.
  Index part;    ///< The least work that is worth a part of its own.
  Index fetch;   ///< Reading a vector's worth of A, beside the arithmetic.
  Index pack;    ///< Packing a vector of B.
  Index add;     ///< Adding a vector to another thread's partial sum.
};

template <class Real>
struct GemmTarget {
  const GemmKernels<Real>& kernels;
  GemmTuning tuning;
  GemmCosts costs;
};

/// For float or double, on this process's instruction_set().
template <class Real>
const GemmTarget<Real>& gemm_target();

}  // namespace viewkit::detail::cpu
