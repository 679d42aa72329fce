// Batches of small row-major double matrices on the FP64 tensor cores, which take a fraction of the
// loads that register tiles of FMAs would.
#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/async_copy.cuh"
#include "cuda/gemm/gemm.hpp"
#include "cuda/gemm/mma_engine.cuh"
#include "cuda/gemm/store.cuh"

namespace viewkit::detail::cuda {
namespace {

constexpr int warps = 4;
using Pair = Packet<double>;

/// A warp's 16 x 16 entries of a product. Lane 4g + t reads terms 2t and 2t + 1 of every eight,
/// from rows g and g + 8 of A and from a pair of columns of B. That pair is the one that leaves the
/// lane with results for columns 2t and 2t + 1 of every eight.
class WarpSquare {
 public:
  __device__ WarpSquare(int top, int left) : top_(top), left_(left) {}

  /// Adds the 16 terms from `first` on.
  __device__ __forceinline__ void add(const Matrix<const double>& a, const Matrix<const double>& b,
                                      int first) {
    const int p = first + 2 * t();
    const double* const b_pair = b.data + left_ + g() / 2 * 2 + g() % 2 * 8;
    Pair as[2][2], bs[4];
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      as[e / 2][e % 2] = Pair::of(a.data[(top_ + g() + e % 2 * 8) * a.row_stride + p + e / 2 * 8]);
      bs[e] = Pair::of(b_pair[(p + e / 2 * 8 + e % 2) * b.row_stride]);
    }
#pragma unroll
    for (int e = 0; e < 4; ++e) {
#pragma unroll
      for (int x = 0; x < 2; ++x)
        blocks_[x].add(as[e / 2][0].at[e % 2], as[e / 2][1].at[e % 2], bs[e].at[x]);
    }
  }

  __device__ __forceinline__ void store(const GemmProblem<double>& problem) const {
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      store_packet(problem, top_ + g() + e / 2 * 8, left_ + e % 2 * 8 + 2 * t(),
                   Pair{{blocks_[0][e], blocks_[1][e]}});
    }
  }

 private:
  __device__ static int g() { return threadIdx.x % 32 / 4; }
  __device__ static int t() { return threadIdx.x % 4; }

  int top_;
  int left_;
  MmaBlock<double> blocks_[2];
};

/// Each warp takes one square of a C, and reads straight from global memory.
__global__ void __launch_bounds__(32 * warps)
    multiply_direct(const __grid_constant__ GemmBatch<double> batch, unsigned across,
                    unsigned tiles) {
  const unsigned warp = blockIdx.x * warps + threadIdx.x / 32;
  if (warp / tiles >= batch.count) return;
  const GemmProblem<double> problem = batch[warp / tiles];
  WarpSquare square(warp % tiles / across * 16, warp % tiles % across * 16);
#pragma unroll 1
  for (int p = 0; p < problem.k(); p += 16) square.add(problem.a, problem.b, p);
  square.store(problem);
}

/// Each block takes 32 x 32 entries of a C. By way of shared memory, its warps read each operand
/// once and in whole cache lines. The launch bounds were measured on an NVIDIA H200.
__global__ void __launch_bounds__(32 * warps, 8)
    multiply_staged(const __grid_constant__ GemmBatch<double> batch, unsigned across,
                    unsigned tiles) {
  constexpr int a_pitch = 40, b_pitch = 34;  // The padding spreads a warp's reads over the banks.
  alignas(16) __shared__ double a[32][a_pitch], b[32][b_pitch];
  const unsigned tile = blockIdx.x % tiles;
  GemmProblem<double> problem = batch[blockIdx.x / tiles];
  problem = problem.part(tile / across * 32, tile % across * 32, 0, 32, 32, problem.k());

  WarpSquare square(threadIdx.x / 64 * 16, threadIdx.x / 32 % 2 * 16);
#pragma unroll 1
  for (int p = 0; p < problem.k(); p += 32) {
    if (p > 0) __syncthreads();
#pragma unroll
    for (int pass = 0; pass < 32; pass += 2 * warps) {
      const int i = pass + threadIdx.x / 16, j = threadIdx.x % 16 * 2;
      copy_async<16>(shared_address(&a[i][j]), &problem.a(i, p + j), true);
      copy_async<16>(shared_address(&b[i][j]), &problem.b(p + i, j), true);
    }
    commit_copies();
    await_copies<0>();
#pragma unroll
    for (int q = 0; q < 32; q += 16)
      square.add({a[0], 32, 32, a_pitch, 1}, {b[0], 32, 32, b_pitch, 1}, q);
  }
  square.store(problem);
}

}  // namespace

void launch_small_mma(const GemmBatch<double>& batch, cudaStream_t stream) {
  const GemmProblem<double>& first = batch.first;
  const bool staged = (first.m() | first.n() | first.k()) % 32 == 0;
  const Index side = staged ? 32 : 16;
  const auto across = static_cast<unsigned>(first.n() / side);
  const auto tiles = static_cast<unsigned>(first.m() / side) * across;
  const auto kernel = staged ? multiply_staged : multiply_direct;
  kernel<<<divide_up(batch.count * tiles, staged ? 1 : warps), 32 * warps, 0, stream>>>(
      batch, across, tiles);
  check_cuda("viewkit::batched_gemm", cudaGetLastError());
}

}  // namespace viewkit::detail::cuda
