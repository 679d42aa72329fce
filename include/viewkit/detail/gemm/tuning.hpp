// The thresholds of src/gemm/plan/choose.cpp, and of products inside a kernel. The numbers of the
// tuned kernels are in src/cpu/arch/ and src/cuda/tuning/. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail {

// A float stops growing after 2^24 like terms, and loses accuracy long before. So a long k is cut
// into ranges, each of which is added to C.

/// For kernels in which one accumulator takes all of an entry's terms.
inline constexpr Index longest_chain = 1 << 16;
/// For the others, which share k out but need not.
inline constexpr Index longest_product = 1 << 22;

/// For the portable kernels.
struct DispatchTuning {
  /// `tiled` has only the blocks of C to share out, and wastes most of a block on a thin C. So
  /// `reduce` takes a C no larger than a square of this side...
  Index reduce_square;
  /// ...or with a side no longer than this...
  Index reduce_side;
  /// ...if k is at least this.
  Index reduce_terms;
  /// The products of a batch run one by one if each is as large as a cube of this side.
  Index lone_cube;
};

inline constexpr DispatchTuning cpu_dispatch{64, 8, 256, 48};
/// Measured on an NVIDIA H200.
inline constexpr DispatchTuning gpu_dispatch{512, 8, 256, 384};

/// About how many cycles a CPU takes for a product with a row-major C.
inline double cpu_cycles(Index m, Index n, Index k, Index element_bytes, int reals) {
  return 1.0 * divide_up(n * element_bytes, 64) * m * (k + 4) * reals;
}

struct CpuProductTuning {
  /// The least work that is worth waking a thread, or a plan.
  static constexpr double worker_cycles = 20e3;
  /// From here on, a product of a batch gains from cache blocks that are packed.
  static constexpr double lone_cycles = 2e6;
  /// For each thread. Smaller pieces of a long product would pack their operands too often.
  static constexpr Index staged_bytes_per_term = 8 << 10;
  /// From so many terms for each element on, interleaved problems are faster by way of dense
  /// copies.
  static constexpr Index dense_reuse = 12;
  /// Interleaved problems with more entries than this are multiplied in cache blocks.
  static constexpr Index streamed_entries = 700;
  /// The copies that one thread keeps in its level 2 cache.
  static constexpr Index cached_bytes = 512 << 10;
};

struct InKernelTuning {
  /// On a host, the least m n k for which the microkernels make up for the call.
  static constexpr Index least_call_terms = 200;
  static constexpr Index least_gemv_call_terms = 400;
  /// The same for all slices of an apply_matrix together.
  static constexpr Index least_slices_terms = 1000;
  /// On a host, the most m n k for which even the loop over the rows is unrolled.
  static constexpr Index most_unrolled_terms = 64;
  /// gemv adds up longer rows with more care.
  static constexpr Index most_plain_terms = 128;

  /// The side of one thread's tile for a static extent, or for 0 if there is none.
  VIEWKIT_INLINE static constexpr int side_for(std::size_t extent) {
    return extent % 4 == 0   ? 4
           : extent % 5 == 0 ? 5
           : extent % 3 == 0 ? 3
           : extent < 4      ? static_cast<int>(extent)
                             : 4;
  }
};

/// Without tuned kernels, a reproducible product takes `tiled` if C has sides of at least this.
inline constexpr Index least_tiled_side = 48;
/// The workspace for intermediate sums, such as those of split-K.
inline constexpr Index most_partial_bytes = Index{128} << 20;

/// The workspace for copies of operands. To keep to it, k is cut no finer than this.
inline constexpr Index most_copied_bytes = Index{256} << 20;
inline constexpr Index least_copied_terms = 8192;
/// On a GPU, what it takes to make interleaved matrices dense: three launches, and as long as
/// moving their bytes so many times at the memory's full rate.
inline constexpr double detour_nanoseconds = 12e3;
inline constexpr double detour_passes = 2.6;
/// With no more rows of A and columns of B than this, mixed types are widened by a plain copy.
inline constexpr Index narrow_lines = 32;
/// Likewise for a 16-bit product in float: the launches, the passes over its bytes, and the terms
/// that take as long as a byte.
inline constexpr double widening_nanoseconds = 16e3;
inline constexpr double widening_passes = 6.5;
inline constexpr double float_terms_per_byte = 4;

/// With fewer terms, a plain loop's rounding error is too small to hide the bits that emulation
/// drops.
inline constexpr Index least_emulated_terms = 256;
/// A thinner C would waste most of a tile.
inline constexpr Index least_emulated_side = 64;
/// A larger product is emulated in pieces, which bounds the workspace.
inline constexpr Index most_emulated_side = 8192;
inline constexpr Index most_split_terms = 4096;    ///< On FP16, where a complex term counts twice.
inline constexpr Index most_residue_terms = 8192;  ///< On int8.

/// With a matrix of this size, a product with a vector goes to gemv.
inline constexpr Index least_gemv_entries = 1 << 21;
inline constexpr Index least_gemv_terms = 16;
/// On a GPU it also does with so many terms, for which split-K would take a second launch.
inline constexpr Index long_gemv_terms = 1024;

}  // namespace viewkit::detail
