// The cost model. It counts what a launch does, and viewkit-tune fits what each count costs. Counts
// are divided by the GPU's clock or bandwidth, which is how one GPU's costs serve another.
#pragma once

#include <array>

#include "cuda/gemm/candidates.hpp"

namespace viewkit::detail::cuda {

/// A launch takes about as long as the slowest of the first four, plus the last.
enum class Bound {
  throughput,  ///< Cycles of the busiest multiprocessor, for all its blocks.
  latency,     ///< Cycles of one block alone, for each wave of blocks.
  l2,          ///< Cycles of the whole L2 cache.
  memory,      ///< Bytes at the memory's full rate.
  serial,      ///< What overlaps nothing: nanoseconds for a launch, and bytes for a pass.
};
inline constexpr int bound_count = 5;

// X(name, bound) for each count. Every kernel has its own costs for the first four, and shares the
// others with the kernels of its type and family.
// clang-format off
#define VIEWKIT_FOR_COUNTS(X)                                                                      \
  X(term, throughput)         /* of a tile, or of a warp's tiles where a thread holds one */       \
  X(tile, throughput)                                                                              \
  X(term_latency, latency)                                                                         \
  X(wave, latency)                                                                                 \
  X(warp, throughput)                                                                              \
  X(copy, throughput)         /* a warp's instruction that loads operands */                       \
  X(copy_loop, throughput)    /* a warp's pass through an outer loop of the staged copies */       \
  X(line, throughput)         /* a cache line that is read */                                      \
  X(step, latency)            /* a wait for operands */                                            \
  X(loop_latency, latency)    /* a thread's pass through a copy_loop */                            \
  X(line_latency, latency)    /* a cache line that one block reads */                              \
  X(store, latency)           /* a thread's store to C */                                          \
  X(load_c, latency)          /* the same where C is read first */                                 \
  X(stored_line, latency)                                                                          \
  X(miss, latency)            /* a wave whose operands are not in L2 */                            \
  X(sector, l2)                                                                                    \
  X(hot_line, l2)             /* a read of an operand so small that it lies in few slices of L2 */ \
  X(read_byte, memory)                                                                             \
  X(read_run, memory)         /* a contiguous run of an operand, which opens a page of DRAM */     \
  X(written_byte, memory)                                                                          \
  X(partial_sector, memory)   /* the unused share of a sector that is written */                   \
  X(line_in_flight, memory)   /* a line, over the L1 cache that shared memory leaves for it */     \
  X(launch, serial)                                                                                \
  X(cluster, serial)                                                                               \
  X(split_k, serial)                                                                               \
  X(partial_byte, serial)     /* of split-K's partial sums */                                      \
  X(copy_launch, serial)                                                                           \
  X(copied_byte, serial)
// clang-format on

struct Count {
  const char* name;
  Bound bound;
};

#define VIEWKIT_ROW(name, bound) {#name, Bound::bound},
inline constexpr Count counts[] = {VIEWKIT_FOR_COUNTS(VIEWKIT_ROW)};
#undef VIEWKIT_ROW
inline constexpr int cost_count = std::size(counts), own_cost_count = 4;

using Costs = std::array<double, cost_count>;

struct Work {
  float peak_nanoseconds;  ///< For the arithmetic, padding included, at the data sheet's rate.
  std::array<float, cost_count> counts;
};

Work work_of(const GemmRequest& request, const Launch& launch, const Gpu& gpu);

struct Prediction {
  double nanoseconds;
  double slopes[bound_count];  ///< Its derivatives by the time of each bound.

  Prediction(const Work& work, const Costs& costs);
};

}  // namespace viewkit::detail::cuda
