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
  /// A product as large as a cube of this side fills the machine, and leaves its batch.
  Index lone_cube;
  /// Storing an entry of C costs about as much as this many terms.
  Index store_terms;
};

inline constexpr DispatchTuning cpu_dispatch{64, 8, 256, 48, 16};
/// Measured on an NVIDIA H200.
inline constexpr DispatchTuning gpu_dispatch{512, 8, 256, 384, 16};

/// What cannot be written to C directly goes through workspace, in blocks of this side.
inline constexpr Index staging_side = 1024;

// The next three were measured on an NVIDIA H200.

/// With few terms and a thin C, a CUDA tile has too little work to pay for its pipeline. Such a
/// product is better seen as a batch of small ones that share an operand.
struct ThinProductTuning {
  static constexpr Index side = 32;  ///< Of a small product's C, at most.
  static constexpr Index side_step = 8;
  static constexpr Index most_terms = 16;
  static constexpr Index terms_step = 4;
  static constexpr Index fewest_products = 1024;
};

/// The longer side of C for which an interleaved batch goes through shared memory.
struct InterleavedTuning {
  static constexpr Index least_side = 5;
  static constexpr Index most_side = 32;
};

struct SmallProductTuning {
  /// From this many terms on, a product's threads ask for its operands ahead of their use.
  static constexpr Index prefetch_terms = 17;
  /// From this many rows on, a thread takes eight of them.
  static constexpr Index tall_rows = 9;
};

}  // namespace viewkit::detail
