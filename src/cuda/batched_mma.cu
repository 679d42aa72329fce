// Batches of small row-major double matrices. A warp feeds the FP64 tensor cores straight from
// global memory, which takes a fraction of the loads that register tiles of FMAs would.
#include <viewkit/detail/cuda_check.hpp>

#include "cuda/gemm.hpp"
#include "cuda/mma_engine.cuh"

namespace viewkit::detail::cuda {
namespace {

constexpr int warps = 4;
using Pair = Packet<double>;

/// A warp computes 16 rows of `wide` times 16 columns. Lane 4g + t reads terms 2t and 2t + 1 of
/// every eight, from rows g and g + 8 of A and from a pair of columns of B. That pair is the one
/// that leaves the lane with results for columns 2t and 2t + 1 of every eight.
template <int wide>
__global__ void __launch_bounds__(32 * warps)
    multiply_small(const __grid_constant__ GemmBatch<double> batch, unsigned across,
                   unsigned tiles) {
  const unsigned warp = blockIdx.x * warps + threadIdx.x / 32;
  if (warp / tiles >= batch.count) return;
  const GemmProblem<double> problem = batch[warp / tiles];
  const int g = threadIdx.x % 32 / 4;
  const int t = threadIdx.x % 4;
  const int row = warp % tiles / across * 16 + g;
  const int column = warp % tiles % across * wide * 16;
  const double* const a_rows[2] = {&problem.a(row, 0), &problem.a(row + 8, 0)};
  const double* const b_pair = &problem.b(0, column + g / 2 * 2 + g % 2 * 8);

  MmaBlock<double> blocks[wide][2];
#pragma unroll 1
  for (int p = 2 * t; p < problem.k(); p += 16) {
    Pair a[2][2], b[4][wide];
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      a[e / 2][e % 2] = Pair::of(a_rows[e % 2][p + e / 2 * 8]);
#pragma unroll
      for (int x = 0; x < wide; ++x)
        b[e][x] = Pair::of(b_pair[(p + e / 2 * 8 + e % 2) * problem.b.row_stride + 16 * x]);
    }
#pragma unroll
    for (int e = 0; e < 4; ++e) {
#pragma unroll
      for (int x = 0; x < 2 * wide; ++x) {
        blocks[x / 2][x % 2].add(a[e / 2][0].at[e % 2], a[e / 2][1].at[e % 2],
                                 b[e][x / 2].at[x % 2]);
      }
    }
  }

#pragma unroll
  for (int x = 0; x < wide; ++x) {
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      store_packet(problem, row + e / 2 * 8, column + 16 * x + e % 2 * 8 + 2 * t,
                   Pair{{blocks[x][0][e], blocks[x][1][e]}});
    }
  }
}

template <int wide>
void launch(const GemmBatch<double>& batch, cudaStream_t stream) {
  const auto across = static_cast<unsigned>(batch.first.n() / (16 * wide));
  const auto tiles = static_cast<unsigned>(batch.first.m() / 16) * across;
  multiply_small<wide>
      <<<divide_up(batch.count * tiles, warps), 32 * warps, 0, stream>>>(batch, across, tiles);
  check_cuda("viewkit::batched_gemm", cudaGetLastError());
}

}  // namespace

void launch_small_mma(const GemmBatch<double>& batch, cudaStream_t stream) {
  (batch.first.n() % 32 == 0 ? launch<2> : launch<1>)(batch, stream);
}

}  // namespace viewkit::detail::cuda
