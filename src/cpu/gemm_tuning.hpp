// The CPU GEMM's tuning numbers, and which of them and of the kernels this CPU gets.
#pragma once

#include "cpu/gemm_kernels.hpp"

namespace viewkit::detail::cpu {

struct GemmTuning {
  /// Steps of k in a cache block, counted in reals. C is read and written once for each block.
  Index block_depth;
  /// How much of the level 2 cache a block of B fills.
  Index level2_percent;
  /// Rows of A that are packed at a time.
  Index block_rows;
  /// B stays in place if it is used for no more rows of C than this...
  Index unpacked_rows;
  /// ...and either operand does if a block of it spans no more bytes than this.
  Index unpacked_bytes;
  /// Vector multiply-adds that make it worth waking one more thread.
  Index work_per_thread;
};

template <class Real>
struct GemmTarget {
  const GemmKernels<Real>& kernels;
  GemmTuning tuning;
  Index level2_bytes;
};

/// For float or double, on this process's instruction_set().
template <class Real>
const GemmTarget<Real>& gemm_target();

}  // namespace viewkit::detail::cpu
