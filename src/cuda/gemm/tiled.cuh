// The kernel for products that arithmetic bounds, a tile of C for each block, and the one that
// adds up tiles whose k was sliced.
#pragma once

#include <viewkit/detail/gemm/batch.hpp>

#include "cuda/early_launch.cuh"
#include "cuda/gemm/kernel.hpp"
#include "cuda/gemm/schedule.hpp"
#include "cuda/gemm/tile.cuh"

namespace viewkit::detail::cuda {

/// `partials` holds one dense tile for each block that has a slice, in the order of the blocks.
template <class Tile, class T = typename Tile::T>
__global__ void __launch_bounds__(Tile::threads, Tile::resident)
    multiply_tiles(const __grid_constant__ GemmBatch<T> batch, const Schedule schedule,
                   T* partials) {
  const int partial = static_cast<int>(blockIdx.x) - schedule.whole_tiles;
  const bool whole = partial < 0;
  const TilePosition tile = schedule.grid.position(
      whole ? blockIdx.x : schedule.whole_tiles + partial % schedule.sliced_tiles());
  const Index i = Index{tile.down} * Tile::rows;
  const Index j = Index{tile.across} * Tile::columns;
  const Index p = whole ? 0 : partial / schedule.sliced_tiles() * schedule.slice_length;

  GemmProblem<T> part = batch[tile.problem].part(i, j, p, Tile::rows, Tile::columns,
                                                 whole ? batch.first.k() : schedule.slice_length);
  if (!whole) {
    part.alpha = T(1);
    part.beta = T(0);
    part.c = {partials + partial * Tile::rows * Tile::columns, Tile::rows, Tile::columns,
              Tile::columns, 1};
  }
  await_earlier_kernels();
  if (!whole) admit_next_kernel();
  Tile::compute(part);
}

template <class Tile>
Kernel tiled(KernelCosts costs) {
  return {Family::tiled, reinterpret_cast<const void*>(multiply_tiles<Tile>),
          Tile::rows,    Tile::columns,
          Tile::depth,   Tile::threads,
          Tile::threads, Tile::shared_bytes,
          costs};
}

inline constexpr int add_slices_threads = 256;

/// Block (x, y) finishes a run of packets of sliced tile y. Its threads share the packets along x
/// and the slices along y.
template <class T>
__global__ void __launch_bounds__(add_slices_threads)
    add_slices(const __grid_constant__ GemmBatch<T> batch, const Schedule schedule,
               const T* partials, int rows, int columns) {
  __shared__ Packet<T> shares[add_slices_threads];
  const int entry = (blockIdx.x * blockDim.x + threadIdx.x) * packet_size<T>;
  const bool exists = entry < rows * columns;

  await_earlier_kernels();
  Packet<T> sums = {};
#pragma unroll 4
  for (int slice = threadIdx.y; exists && slice < schedule.slices; slice += blockDim.y) {
    sums += Packet<T>::of(
        partials[(slice * schedule.sliced_tiles() + blockIdx.y) * rows * columns + entry]);
  }
  shares[threadIdx.y * blockDim.x + threadIdx.x] = sums;
  __syncthreads();
  if (threadIdx.y != 0 || !exists) return;

  for (int y = 1; y < blockDim.y; ++y) sums += shares[y * blockDim.x + threadIdx.x];
  const TilePosition tile = schedule.grid.position(schedule.whole_tiles + blockIdx.y);
  const GemmProblem<T> problem = batch[tile.problem];
  const Index i = Index{tile.down} * rows + entry / columns;
  const Index j = Index{tile.across} * columns + entry % columns;
#pragma unroll
  for (int e = 0; e < packet_size<T>; ++e) {
    if (i < problem.m() && j + e < problem.n()) problem.store(i, j + e, sums.at[e]);
  }
}

}  // namespace viewkit::detail::cuda
