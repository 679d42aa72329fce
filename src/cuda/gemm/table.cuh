// Every CUDA kernel for a product; emulated/for_type.cuh adds its rows. Their costs are in tuning/,
// under the names that the rows make.
//
// BlockTile takes a warp's tile; the warps down, across and along k; the terms of a stage; the
// stages; and the occupancy in blocks. Each type has a large tile that fits 99 KiB.
#pragma once

#include "cuda/emulated/emulated.hpp"
#include "cuda/gemm/direct_tile.cuh"
#include "cuda/gemm/interleaved.cuh"
#include "cuda/gemm/staged.cuh"
#include "cuda/gemm/tiled.cuh"
#include "cuda/tensor/half_sums.cuh"

namespace viewkit::detail::cuda {

template <class T, int rows, int columns>
using Fma = FmaEngine<T, rows, columns>;
template <class T, int rows, int columns, class Operand = T>
using Mma = MmaEngine<T, rows, columns, Operand>;

// clang-format off

/// For an A and a B of Es, and sums in T.
template <class E, class T>
std::vector<Kernel> kernels_for() {
  [[maybe_unused]] constexpr MainLoop per_order = MainLoop::per_order;
  std::vector<Kernel> rows;
  const auto add = [&](const std::vector<Kernel>& more) { rows.insert(rows.end(), more.begin(), more.end()); };
  if constexpr (std::is_same_v<E, AnyNumber>) {
    add({
        halves<WgmmaPipeline<128, 256, 4>>(),
        halves<WgmmaPipeline<128, 192, 4>>(),
        halves<WgmmaPipeline<192, 128, 4>>(),
        halves<WgmmaPipeline<128, 128, 6>>(),
        halves<WgmmaPipeline<128, 64, 8>>(),
        halves<WgmmaPipeline<64, 128, 8>>(),
        halves<WgmmaPipeline<64, 64, 6, 2>>(),
        halves<MmaPipeline>(),
        staged<T, 4, 4, 2, 256, 4, E>(),
        staged<T, 4, 4, 1, 256, 4, E>(),
        staged<T, 2, 2, 1, 256, 6, E>(),
        staged<T, 4, 1, 1, 256, 6, E>(),
        staged<T, 1, 4, 1, 256, 6, E>(),
    });
  } else if constexpr (std::is_same_v<T, float>) {
    add({
        tiled<BlockTile<Fma<T, 64, 64>, 2, 2, 1, 8, 4, 2, per_order>>(),
        tiled<BlockTile<Fma<T, 64, 64>, 1, 2, 4, 32, 3, 1, per_order>>(),
        tiled<BlockTile<Fma<T, 32, 64>, 2, 2, 1, 8, 4, 4, per_order>>(),
        tiled<BlockTile<Fma<T, 32, 64>, 4, 1, 1, 16, 3, 4>>(),
        tiled<BlockTile<Fma<T, 32, 32>, 2, 2, 1, 16, 3, 6>>(),
        tiled<BlockTile<Fma<T, 32, 32>, 2, 1, 2, 32, 3, 5>>(),
        tiled<BlockTile<Fma<T, 32, 32>, 1, 2, 2, 32, 3, 5>>(),
        tiled<BlockTile<Fma<T, 16, 32>, 1, 4, 1, 16, 3, 6>>(),
        tiled<BlockTile<Fma<T, 32, 32>, 1, 1, 4, 32, 4, 4>>(),
        tiled<BlockTile<Fma<T, 16, 16>, 1, 1, 8, 64, 4, 4>>(),
        tiled<BlockTile<Fma<T, 32, 8>, 1, 1, 4, 32, 4, 8>>(),
        tiled<BlockTile<Fma<T, 8, 32>, 1, 1, 4, 32, 4, 8>>(),
        tiled<BlockTile<Fma<T, 8, 8>, 1, 1, 8, 64, 4, 6>>(),
        staged<T, 8, 8, 1, 256, 2>(),
        staged<T, 4, 4, 2, 256, 5>(),
        staged<T, 4, 4, 1, 256, 5>(),
        staged<T, 2, 2, 1, 256, 6>(),
        staged<T, 4, 1, 1, 256, 6>(),
        staged<T, 1, 4, 1, 256, 6>(),
        interleaved<T, 8, 8, 512, 1>(),
        interleaved<T, 6, 6, 512, 1>(),
        interleaved<T, 5, 5, 512, 2>(),
        interleaved<T, 4, 4, 512, 2>(),
        in_order<BlockTile<Fma<T, 32, 64>, 4, 2, 1, 16, 3, 1, per_order>>(),
        in_order<BlockTile<Fma<T, 32, 32>, 2, 4, 1, 16, 4, 2, per_order>>(),
        in_order<BlockTile<Fma<T, 32, 32>, 2, 2, 1, 16, 3, 5>>(),
        in_order<BlockTile<Fma<T, 16, 32>, 2, 2, 1, 32, 3, 4>>(),
        in_order<BlockTile<Fma<T, 16, 16>, 2, 2, 1, 32, 4, 4>>(),
        in_order<BlockTile<Fma<T, 16, 16>, 1, 1, 1, 16, 3, 20>>(),
        in_order<BlockTile<Fma<T, 8, 16>, 2, 1, 1, 32, 3, 12>>(),
        in_order<BlockTile<Fma<T, 4, 16>, 1, 2, 1, 32, 5, 8>>(),
        in_order<BlockTile<Fma<T, 4, 8>, 2, 2, 1, 64, 4, 8>>(),
    });
  } else if constexpr (std::is_same_v<T, double>) {
    add({
        tiled<BlockTile<Mma<T, 64, 32, E>, 2, 4, 1, 16, 4, 1, per_order>>(),
        tiled<BlockTile<Mma<T, 64, 32, E>, 2, 2, 1, 16, 3, 2, per_order>>(),
        tiled<BlockTile<Mma<T, 32, 32, E>, 2, 4, 1, 16, 6, 1, per_order>>(),
        tiled<BlockTile<Mma<T, 32, 48, E>, 3, 1, 4, 32, 5, 1, per_order>>(),
        tiled<BlockTile<Mma<T, 32, 32, E>, 2, 2, 1, 16, 3, 3>>(),
        tiled<BlockTile<Mma<T, 32, 32, E>, 2, 2, 1, 8, 4, 4>>(),
        tiled<BlockTile<Mma<T, 32, 32, E>, 4, 1, 1, 16, 3, 3>>(),
        tiled<BlockTile<Mma<T, 16, 32, E>, 2, 2, 1, 16, 3, 5>>(),
        tiled<BlockTile<Mma<T, 32, 32, E>, 2, 1, 4, 32, 4, 1>>(),
        tiled<BlockTile<Mma<T, 16, 16, E>, 2, 2, 1, 32, 3, 4>>(),
        tiled<BlockTile<Mma<T, 16, 16, E>, 4, 1, 1, 16, 3, 6>>(),
        tiled<BlockTile<Mma<T, 16, 16, E>, 1, 4, 1, 16, 3, 6>>(),
        tiled<BlockTile<Mma<T, 16, 16, E>, 1, 1, 8, 64, 3, 4>>(),
        tiled<BlockTile<Mma<T, 16, 16, E>, 1, 1, 2, 16, 3, 14>>(),
        tiled<DirectTile<E, 16, 48, 3, 1, 8, 5>>(),
        tiled<DirectTile<E, 32, 32, 1, 1, 8, 12>>(),
        tiled<DirectTile<E, 16, 16, 2, 2, 16, 6>>(),
        tiled<DirectTile<E, 16, 16, 1, 1, 16, 24>>(),
        staged<T, 8, 4, 1, 256, 2, E>(),
        staged<T, 4, 2, 2, 256, 4, E>(),
        staged<T, 4, 4, 1, 256, 3, E>(),
        staged<T, 4, 2, 1, 256, 4, E>(),
        staged<T, 2, 2, 1, 256, 6, E>(),
        staged<T, 1, 4, 1, 256, 6, E>(),
        interleaved<T, 6, 6, 512, 1, E>(),
        interleaved<T, 8, 4, 512, 1, E>(),
        interleaved<T, 5, 5, 512, 1, E>(),
        interleaved<T, 2, 2, 512, 3, E>(),
    });
    if constexpr (std::is_same_v<E, T>) {
      add({
          in_order<BlockTile<Mma<T, 64, 32>, 2, 4, 1, 16, 3, 1, per_order>>(),
          in_order<BlockTile<Mma<T, 32, 32>, 2, 4, 1, 16, 6, 1, per_order>>(),
          in_order<BlockTile<Mma<T, 32, 32>, 2, 2, 1, 16, 3, 2>>(),
          in_order<BlockTile<Mma<T, 16, 32>, 2, 2, 1, 16, 3, 4>>(),
          in_order<BlockTile<Mma<T, 16, 16>, 2, 2, 1, 32, 3, 3>>(),
          in_order<BlockTile<Mma<T, 16, 16>, 1, 1, 1, 16, 3, 14>>(),
          in_order<BlockTile<Fma<T, 32, 32>, 2, 2, 1, 8, 3, 3>>(),
          in_order<BlockTile<Fma<T, 4, 8>, 2, 2, 1, 64, 3, 6>>(),
          in_order<BlockTile<Fma<T, 4, 16>, 1, 2, 1, 32, 3, 8>>(),
      });
    }
  } else if constexpr (std::is_same_v<T, Complex<float>>) {
    add({
        tiled<BlockTile<Fma<T, 32, 64>, 2, 2, 1, 8, 4, 2, per_order>>(),
        tiled<BlockTile<Fma<T, 32, 32>, 2, 2, 1, 8, 4, 3, per_order>>(),
        tiled<BlockTile<Fma<T, 16, 32>, 2, 1, 2, 16, 4, 4>>(),
        tiled<BlockTile<Fma<T, 16, 16>, 1, 1, 4, 32, 4, 6>>(),
        staged<T, 4, 2, 1, 256, 4>(),
        interleaved<T, 4, 4, 512, 1>(),
        in_order<BlockTile<Fma<T, 32, 64>, 2, 2, 1, 8, 4, 2, per_order>>(),
        in_order<BlockTile<Fma<T, 32, 32>, 2, 2, 1, 8, 4, 3, per_order>>(),
        in_order<BlockTile<Fma<T, 16, 16>, 2, 2, 1, 16, 4, 4>>(),
        in_order<BlockTile<Fma<T, 16, 16>, 1, 1, 1, 16, 3, 12>>(),
        in_order<BlockTile<Fma<T, 8, 8>, 2, 1, 1, 32, 3, 8>>(),
    });
  } else {
    add({
        tiled<BlockTile<Mma<T, 32, 32>, 2, 2, 1, 8, 4, 2>>(),
        tiled<BlockTile<Mma<T, 32, 32>, 2, 2, 1, 8, 4, 2, per_order>>(),
        tiled<BlockTile<Mma<T, 16, 16>, 2, 2, 1, 16, 3, 4>>(),
        tiled<BlockTile<Mma<T, 16, 16>, 1, 1, 4, 32, 3, 4>>(),
        staged<T, 2, 2, 1, 256, 4>(),
        interleaved<T, 4, 4, 256, 2>(),
        in_order<BlockTile<Mma<T, 32, 32>, 2, 4, 1, 8, 4, 1, per_order>>(),
        in_order<BlockTile<Mma<T, 32, 16>, 2, 4, 1, 16, 4, 1, per_order>>(),
        in_order<BlockTile<Mma<T, 16, 16>, 2, 2, 1, 16, 3, 3>>(),
        in_order<BlockTile<Mma<T, 16, 16>, 1, 1, 1, 16, 3, 8>>(),
        in_order<BlockTile<Fma<T, 16, 16>, 2, 2, 1, 8, 3, 4>>(),
        in_order<BlockTile<Fma<T, 4, 8>, 2, 2, 1, 32, 3, 6>>(),
    });
  }
  if constexpr (std::is_same_v<E, T>) add(emulated_kernels<T>());
  return rows;
}

// clang-format on

}  // namespace viewkit::detail::cuda
