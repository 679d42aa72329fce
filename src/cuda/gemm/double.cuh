// The kernels for double that keep no order, and their KernelCosts on an NVIDIA H200 with
// CUDA 13.0.
#pragma once

#include "cuda/gemm/direct_tile.cuh"
#include "cuda/gemm/launch.cuh"
#include "cuda/gemm/mma_engine.cuh"

namespace viewkit::detail::cuda {

template <int rows, int columns, class Operand = double>
using Warp = MmaEngine<double, rows, columns, Operand>;

inline constexpr MainLoop per_order = MainLoop::per_order;

/// For an A and a B of E, which is double or float, and with `others` at the end.
template <class E>
std::vector<Kernel> double_kernels(std::initializer_list<Kernel> others = {}) {
  // clang-format off
  std::vector<Kernel> kernels{
      tiled<BlockTile<Warp<64, 32, E>, 2, 4, 1, 16, 4, 1, per_order>>({2.58, 49.4,  156, 12600}),
      tiled<BlockTile<Warp<64, 32, E>, 2, 2, 1, 16, 3, 2, per_order>>({15.7, 27.7, 3860,  1590}),
      tiled<BlockTile<Warp<32, 32, E>, 2, 4, 1, 16, 6, 1, per_order>>({15.1, 13.3,  365,  7190}),
      tiled<BlockTile<Warp<32, 48, E>, 3, 1, 4, 32, 5, 1, per_order>>({4.58, 17.9,  183,  6320}),
      tiled<BlockTile<Warp<32, 32, E>, 2, 2, 1, 16, 3, 3>>(           {8.48, 15.4, 1130,  2090}),
      tiled<BlockTile<Warp<32, 32, E>, 2, 2, 1,  8, 4, 4>>(           {7.34, 31.8,  921,  2880}),
      tiled<BlockTile<Warp<32, 32, E>, 4, 1, 1, 16, 3, 3>>(           {9.84, 21.4,  806,  2510}),
      tiled<BlockTile<Warp<32, 32, E>, 1, 4, 1, 16, 3, 3>>(           {8.61, 16.0, 1750,  2320}),
      tiled<BlockTile<Warp<16, 32, E>, 2, 2, 1, 16, 3, 5>>(           {8.08, 8.01,  437,  2400}),
      tiled<BlockTile<Warp<32, 16, E>, 2, 2, 1, 16, 3, 5>>(           {7.53, 10.5,  410,  2580}),
      tiled<BlockTile<Warp<32, 32, E>, 2, 1, 4, 32, 4, 1>>(           {5.26, 7.30, 75.9,  3270}),
      tiled<BlockTile<Warp<16, 16, E>, 2, 2, 1, 32, 3, 4>>(           {6.59, 2.76,  475,  2170}),
      tiled<BlockTile<Warp<16, 16, E>, 4, 1, 1, 16, 3, 6>>(           {3.63, 8.83,  331,  2110}),
      tiled<BlockTile<Warp<16, 16, E>, 1, 4, 1, 16, 3, 6>>(           {3.31, 11.5,  359,  2040}),
      tiled<BlockTile<Warp<16, 16, E>, 1, 1, 8, 64, 3, 4>>(           {2.43, 0.54,  918,  2390}),
      tiled<BlockTile<Warp<16, 16, E>, 1, 1, 2, 16, 3, 14>>(          {2.34, 8.08,  243,  1870}),
      tiled<DirectTile<E, 16, 48, 3, 1, 8, 5>>(                          {11.2, 37.5, 24.5,  2290}),
      tiled<DirectTile<E, 32, 32, 1, 1, 8, 12>>(                         {4.87, 49.7, 80.5,  1060}),
      tiled<DirectTile<E, 16, 16, 2, 2, 16, 6>>(                         {8.02, 13.9, 42.6,  1400}),
      tiled<DirectTile<E, 16, 16, 1, 1, 16, 24>>(                        {1.73, 26.8, 1.38,  1820}),
      staged<double, 8, 4, 1, 256, 2, E>(                             {7.95, 74.2, 8.54,  2410}),
      staged<double, 4, 2, 2, 256, 4, E>(                             {4.39, 4.19, 12.4,  2480}),
      staged<double, 4, 4, 1, 256, 3, E>(                             {0.43,  144, 66.0,  1510}),
      staged<double, 4, 2, 1, 256, 4, E>(                             {5.63, 26.3, 36.4,  1700}),
      staged<double, 2, 2, 1, 256, 6, E>(                             {4.05, 20.8, 24.0,  2130}),
      staged<double, 1, 4, 1, 256, 6, E>(                             {5.08, 37.3, 19.6,  2070}),
      interleaved<double, 6, 6, 512, 1, E>(                           {0.12, 22.6,  315,  1680}),
      interleaved<double, 8, 4, 512, 1, E>(                           {0.34, 76.9,  184,  1890}),
      interleaved<double, 5, 5, 512, 1, E>(                           {0.35, 15.3, 2.86,  1760}),
      interleaved<double, 2, 2, 512, 3, E>(                           {0.21, 61.1, 1.45,  2060})};
  // clang-format on
  kernels.insert(kernels.end(), others);
  return kernels;
}

}  // namespace viewkit::detail::cuda
