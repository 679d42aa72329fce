// Splits float operands into two planes of FP16 (after Ootomo and Yokota, arXiv 2203.03341).
//
// Each row of A and of B^T is scaled by a power of two that brings its largest magnitude into
// [2^14, 2^15). A scaled x becomes high + low / 2^11, which keeps 23 bits unless |x| < 2^-13.
#pragma once

#include <cuda_fp16.h>

#include <viewkit/detail/core/packet.hpp>
#include "cuda/async_copy.cuh"

namespace viewkit::detail::cuda {

inline constexpr int split_side = 128;  ///< Of a tile of C.
inline constexpr int split_depth = 32;  ///< Terms in a slab.
inline constexpr float low_scale = 2048;

/// Eight neighbouring terms of one row.
using Octet = Packet<std::uint32_t>;

__device__ __forceinline__ std::uint32_t bits_of(const __half2& pair) {
  return reinterpret_cast<const std::uint32_t&>(pair);
}

/// A tile's rows of one operand over `split_depth` terms, as the tensor cores read them: eight
/// rows of one octet make a dense 8 x 8 matrix. Slabs have this layout in global memory too.
struct Slab {
  using Plane = Octet[split_depth / 8][split_side];
  Plane high;
  Plane low;
};

/// What the passes learn about one row. Starts as zeros.
struct alignas(8) RowSummary {
  unsigned largest;  ///< The bits of the largest magnitude; NaN counts as largest.
  int truncated;     ///< How many elements are too small to keep all their bits.

  /// The row is scaled by 2 to this power.
  __device__ int exponent() const {
    return largest == 0 || !is_finite() ? 0 : 14 - ilogbf(__uint_as_float(largest));
  }
  __device__ bool is_finite() const { return largest < 0x7f800000; }

  /// The sum of this row's share in an entry and the column's is the least scaled magnitude that
  /// the entry must have to be trusted. A truncated element is off by at most 2^-36 and meets a
  /// factor below 2^15, so such an entry loses under 2^-25 of |A||B| to them.
  __device__ float trust_threshold() const {
    return is_finite() ? 16.0f * truncated : __int_as_float(0x7fffffff);
  }
};

/// A block of these passes covers `slabs_per_block` slabs, and a thread one octet in each.
inline constexpr int pass_threads = split_side * split_depth / 8;
inline constexpr int slabs_per_block = 4;

struct PassItem {
  int row_in_slab;
  int octet;
  int row;
  float values[slabs_per_block][8];

  /// Reads this thread's elements, with zeros past the edges.
  __device__ explicit PassItem(const Matrix<const float>& x) {
    const bool along_k = x.column_stride < x.row_stride;
    row_in_slab = along_k ? threadIdx.x / 4 : threadIdx.x % split_side;
    octet = along_k ? threadIdx.x % 4 : threadIdx.x / split_side;
    row = blockIdx.y * split_side + row_in_slab;
#pragma unroll
    for (int s = 0; s < slabs_per_block; ++s) {
      const int term = (blockIdx.x * slabs_per_block + s) * split_depth + octet * 8;
      const float* const first = &x(row, term);
      if (row < x.rows && term + 8 <= x.columns && x.column_stride == 1 && is_aligned(first, 16)) {
        const Packet<float> halves[2] = {Packet<float>::of(first[0]), Packet<float>::of(first[4])};
#pragma unroll
        for (int e = 0; e < 8; ++e) values[s][e] = halves[e / 4].at[e % 4];
      } else {
#pragma unroll
        for (int e = 0; e < 8; ++e)
          values[s][e] = row < x.rows && term + e < x.columns ? first[e * x.column_stride] : 0.0f;
      }
    }
  }
};

__global__ void __launch_bounds__(pass_threads)
    find_largest(const Matrix<const float> x, RowSummary* summaries) {
  const PassItem item(x);
  unsigned largest = 0;
#pragma unroll
  for (int e = 0; e < slabs_per_block * 8; ++e)
    largest = max(largest, __float_as_uint(item.values[e / 8][e % 8]) & 0x7fffffff);
  atomicMax(&summaries[item.row].largest, largest);
}

/// Writes the slabs of each tile's rows one after the other.
__global__ void __launch_bounds__(pass_threads)
    write_slabs(const Matrix<const float> x, RowSummary* summaries, Slab* slabs) {
  const PassItem item(x);
  // In two factors, since a subnormal row needs more than the largest power of two.
  const int exponent = RowSummary{summaries[item.row].largest, 0}.exponent();
  const float scales[2] = {scalbnf(1.0f, exponent / 2), scalbnf(1.0f, exponent - exponent / 2)};
  int truncated = 0;
#pragma unroll
  for (int s = 0; s < slabs_per_block; ++s) {
    float scaled[8];
#pragma unroll
    for (int e = 0; e < 8; ++e) {
      scaled[e] = item.values[s][e] * scales[0] * scales[1];
      truncated += item.values[s][e] != 0 && fabsf(scaled[e]) < 0x1p-13f;
    }
    Octet high, low;
#pragma unroll
    for (int e = 0; e < 8; e += 2) {
      const __half2 rounded = __floats2half2_rn(scaled[e], scaled[e + 1]);
      const float2 kept = __half22float2(rounded);
      high.at[e / 2] = bits_of(rounded);
      low.at[e / 2] = bits_of(__floats2half2_rn((scaled[e] - kept.x) * low_scale,
                                                (scaled[e + 1] - kept.y) * low_scale));
    }
    Slab& slab = slabs[(blockIdx.y * gridDim.x + blockIdx.x) * slabs_per_block + s];
    slab.high[item.octet][item.row_in_slab] = high;
    slab.low[item.octet][item.row_in_slab] = low;
  }
  if (truncated != 0) atomicAdd(&summaries[item.row].truncated, truncated);
}

/// One thread's part of a tile of the scaled product. Warp w has rows 16w to 16w + 15, and in it
/// lane 4g + t has rows g and g + 8 of columns 2t and 2t + 1 of every eight.
///
/// Tensor cores truncate as they accumulate. So high x high goes into `main` a slab at a time, by
/// an ordinary rounded addition; in `correction`, 2^11 times less significant, it does no harm.
struct SplitSums {
  static constexpr int size = 64;
  float main[size] = {};
  float correction[size] = {};

  __device__ static int row(int e) {
    return threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + e / 2 % 2 * 8;
  }
  __device__ static int column(int e) { return e / 4 * 8 + threadIdx.x % 4 * 2 + e % 2; }
};

inline constexpr int split_threads = 256;

struct SlabPair {
  Slab a;
  Slab b;
};

}  // namespace viewkit::detail::cuda
