// Batches of small row-major double matrices. A warp feeds the FP64 tensor cores straight from
// global memory, which takes a fraction of the loads that register tiles of FMAs would.
#include <viewkit/detail/cuda_check.hpp>

#include "cuda/gemm.hpp"
#include "cuda/mma_engine.cuh"

namespace viewkit::detail::cuda {
namespace {

constexpr int warps = 4;
using Pair = Packet<double>;

/// A warp computes 16 x 16 entries. Lane 4g + t reads pairs of terms 2t and 2t + 1 of every eight
/// from rows g and g + 8 of A, and the pair of columns 2g and 2g + 1 from those rows of B. It ends
/// up with columns 4t to 4t + 3 of its two rows.
__global__ void __launch_bounds__(32 * warps)
    multiply_small(const __grid_constant__ GemmBatch<double> batch, unsigned across,
                   unsigned tiles) {
  const unsigned warp = blockIdx.x * warps + threadIdx.x / 32;
  if (warp / tiles >= batch.count) return;
  const GemmProblem<double> problem = batch[warp / tiles];
  const int g = threadIdx.x % 32 / 4;
  const int t = threadIdx.x % 4;
  const int row = warp % tiles / across * 16 + g;
  const int column = warp % tiles % across * 16;

  MmaBlock<double> blocks[2];
#pragma unroll 2
  for (int p = 2 * t; p < problem.k(); p += 16) {
    Pair a[2][2], b[2][2];
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      a[e / 2][e % 2] = Pair::of(problem.a(row + e % 2 * 8, p + e / 2 * 8));
      b[e / 2][e % 2] = Pair::of(problem.b(p + e / 2 * 8 + e % 2, column + 2 * g));
    }
#pragma unroll
    for (int e = 0; e < 8; ++e) {
      const int eight = e / 4, term = e / 2 % 2, block = e % 2;
      blocks[block].add(a[eight][0].at[term], a[eight][1].at[term], b[eight][term].at[block]);
    }
  }

#pragma unroll
  for (int e = 0; e < 4; ++e) {
    store_packet(problem, row + e / 2 * 8, column + 4 * t + e % 2 * 2,
                 Pair{{blocks[0][e], blocks[1][e]}});
  }
}

}  // namespace

void launch_small_mma(const GemmBatch<double>& batch, cudaStream_t stream) {
  const auto across = static_cast<unsigned>(batch.first.n() / 16);
  const auto tiles = static_cast<unsigned>(batch.first.m() / 16) * across;
  multiply_small<<<divide_up(batch.count * tiles, warps), 32 * warps, 0, stream>>>(batch, across,
                                                                                   tiles);
  check_cuda("viewkit::batched_gemm", cudaGetLastError());
}

}  // namespace viewkit::detail::cuda
