// What the CPU GEMM's tuning numbers mean. Each instruction set's table has its own.
#pragma once

#include <viewkit/detail/core/strided.hpp>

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

/// Expanding a complex B pays if it is used for more rows of C than this.
inline constexpr Index most_unexpanded_rows = 48;
/// Up to either, a reproducible complex product with a column-major C is faster transposed.
inline constexpr Index most_swapped_columns = 32, most_swapped_terms = 16;
/// Up to so many terms and loads or stores of C, tiles of one column beat packing.
inline constexpr Index most_columnwise_steps = 160;

/// A reproducible product with up to so many entries is faster one entry at a time.
inline constexpr Index most_entries_by_chains = 2;
/// Adding up the lanes of a dot product and storing it takes as long as so many multiply-adds.
inline constexpr Index dot_overhead = 10;

/// What shares a product among threads. All are times, in vector multiply-adds.
struct GemmCosts {
  Index launch;  ///< Starting a parallel region...
  Index wake;    ///< ...and for each thread in the pool, used or not.
  Index part;    ///< The least work that is worth a part of its own.
  Index fetch;   ///< Reading a vector's worth of an operand, beside the arithmetic...
  Index turn;    ///< ...and where its rows are not contiguous.
  Index store;   ///< Updating a vector of C.
  Index border;  ///< Sharing a row of C, and so a cache line, with another thread.
  Index add;     ///< Adding a vector to another thread's partial sum.
};

/// Fitted to 16 threads of a Sapphire Rapids Xeon, with AVX-512 and GCC's OpenMP.
inline constexpr GemmCosts gemm_costs{
    /*launch=*/8000, /*wake=*/500, /*part=*/1500,  /*fetch=*/2,
    /*turn=*/8,      /*store=*/4,  /*border=*/120, /*add=*/30};

}  // namespace viewkit::detail::cpu
