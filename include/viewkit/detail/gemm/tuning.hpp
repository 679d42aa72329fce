// The numbers that decide which GEMM kernel runs. Those of the tuned kernels are beside them, in
// src/cpu/arch/ and src/cuda/gemm/. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail {

// A float stops growing after 2^24 like terms, and loses accuracy long before. So a long k is cut
// into ranges, each of which is added to C.

/// For kernels in which one accumulator takes all of an entry's terms.
inline constexpr Index longest_chain = 1 << 16;
/// For the others, which share k out but need not.
inline constexpr Index longest_product = 1 << 22;

struct DispatchTuning {
  /// `tiled` has only the blocks of C to share out, and wastes most of a block on a thin C. So
  /// `reduce` takes a C no larger than a square of this side...
  Index reduce_square;
  /// ...or with a side no longer than this...
  Index reduce_side;
  /// ...if k is at least this.
  Index reduce_terms;
};

inline constexpr DispatchTuning cpu_dispatch{64, 8, 256};
/// Measured on an NVIDIA H200.
inline constexpr DispatchTuning gpu_dispatch{512, 8, 256};

/// Without tuned kernels, products as large as a cube of this side run one by one.
inline constexpr Index cpu_lone_cube = 48;
inline constexpr Index gpu_lone_cube = 384;

struct CpuProductTuning {
  /// The least work that is worth waking a thread, or a plan.
  static constexpr double worker_cycles = 20e3;
  /// From here on, a product of a batch gains from cache blocks that are packed.
  static constexpr double lone_cycles = 2e6;
  /// For each thread. Smaller pieces of a long product would pack their operands too often.
  static constexpr Index staged_bytes_per_term = 8 << 10;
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
/// The workspace for sums that are not yet C, such as those of a reproducible product's spans of k.
inline constexpr Index most_partial_bytes = Index{128} << 20;

/// The workspace for copies of operands. To keep to it, k is cut no finer than this.
inline constexpr Index most_copied_bytes = Index{256} << 20;
inline constexpr Index least_copied_terms = 8192;
/// In a batch of 16-bit products, those with fewer elements in all would waste the tensor cores.
inline constexpr Index least_tensor_entries = 512;

/// What cannot be written to C directly goes through workspace, in blocks of this side.
inline constexpr Index staging_side = 1024;

/// With a matrix of this size, a product with a vector goes to gemv.
inline constexpr Index least_gemv_entries = 1 << 21;
inline constexpr Index least_gemv_terms = 16;

}  // namespace viewkit::detail
