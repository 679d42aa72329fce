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
    multiply_tiles(const __grid_constant__ GemmBatch<typename Tile::Operand, T, T> batch,
                   const Schedule schedule, T* partials) {
  const int partial = static_cast<int>(blockIdx.x) - schedule.whole_tiles;
  const bool whole = partial < 0;
  const TilePosition tile = schedule.grid.position(
      whole ? blockIdx.x : schedule.whole_tiles + partial % schedule.sliced_tiles());
  const Index i = Index{tile.down} * Tile::rows;
  const Index j = Index{tile.across} * Tile::columns;
  const Index p = whole ? 0 : partial / schedule.sliced_tiles() * schedule.slice_length;

  auto part = batch[tile.problem].part(i, j, p, Tile::rows, Tile::columns,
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
          costs,         Tile::chains};
}

template <class Tile>
struct AddingChains : Tile {
  __device__ __forceinline__ static void compute(const typename Tile::Problem& problem) {
    Tile::template compute<true>(problem);
  }
};

/// For Arithmetic::reproducible.
template <class Tile>
Kernel in_order(KernelCosts costs) {
  Kernel kernel = tiled<AddingChains<Tile>>(costs);
  kernel.bytes_with_totals = Tile::bytes_with_totals;
  return kernel;
}

inline constexpr int add_slices_threads = 256;

/// Block (x, y) finishes a run of packets of sliced tile x. Its threads share the packets along x
/// and the groups of slices along y.
template <class Operand, class T, int width>
__global__ void __launch_bounds__(add_slices_threads, width == 1 ? 2 : 4)
    add_slices(const __grid_constant__ GemmBatch<Operand, T, T> batch, const Schedule schedule,
               const T* partials, int rows, int columns) {
  using Entries = Packet<T, width>;
  constexpr int in_flight = (width == 1 ? 256 : 128) / sizeof(Entries);
  __shared__ Entries groups[add_slices_threads];
  const int entry = (blockIdx.y * blockDim.x + threadIdx.x) * width;
  const int slices = entry < rows * columns ? schedule.slices : 0;
  const int step = schedule.sliced_tiles() * rows * columns;
  partials += blockIdx.x * rows * columns + entry;

  await_earlier_kernels();
  Entries sums = {};
  for (int first = 0; first < schedule.slices; first += blockDim.y * schedule.group) {
    const int begin = first + threadIdx.y * schedule.group;
    const int end = lesser(begin + schedule.group, slices);
    Entries group = {};
#pragma unroll 1
    for (int slice = begin; slice < end; slice += in_flight) {
      Entries parts[in_flight] = {};
#pragma unroll
      for (int s = 0; s < in_flight; ++s) {
        if (slice + s < end) parts[s] = Entries::of(partials[(slice + s) * step]);
      }
#pragma unroll
      for (int s = 0; s < in_flight; ++s) group += parts[s];
    }
    if (first > 0) __syncthreads();
    groups[threadIdx.y * blockDim.x + threadIdx.x] = group;
    __syncthreads();
    if (threadIdx.y != 0) continue;
#pragma unroll 8
    for (int y = 0; y < blockDim.y; ++y) sums += groups[y * blockDim.x + threadIdx.x];
  }
  if (threadIdx.y != 0 || slices == 0) return;

  const TilePosition tile = schedule.grid.position(schedule.whole_tiles + blockIdx.x);
  const auto problem = batch[tile.problem];
  const Index i = Index{tile.down} * rows + entry / columns;
  const Index j = Index{tile.across} * columns + entry % columns;
#pragma unroll
  for (int e = 0; e < width; ++e) {
    if (i < problem.m() && j + e < problem.n())
      problem.finish_in_order(problem.c(i, j + e), sums.at[e]);
  }
}

}  // namespace viewkit::detail::cuda
