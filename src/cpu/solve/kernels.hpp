// An instruction set's table of the kernels in this folder.
#pragma once

#include <viewkit/detail/lines/band.hpp>
#include <viewkit/detail/solve/least_squares.hpp>
#include <viewkit/detail/solve/svd.hpp>

#include "cpu/solve/reflect.hpp"
#include "cpu/solve/systems.hpp"

namespace viewkit::detail::cpu {

template <class Simd, int real_tile_width, class Algorithm, class T = typename Algorithm::Scalar>
constexpr RunRange<Algorithm> lane_kernel() {
  constexpr int tile_width = real_tile_width / reals_in<T>;
  if constexpr (std::is_same_v<Algorithm, solve::Systems<T>>) {
    return LaneSolver<Simd, tile_width, T>::run;
  } else {
    return run_in_lanes<Simd, tile_width, Algorithm>;
  }
}

template <class Simd, int tile_width, class... Algorithms>
constexpr LaneKernels<Algorithms...> filled(LaneKernels<Algorithms...>) {
  return {{lane_kernel<Simd, tile_width, Algorithms>()...}};
}

template <class Simd, int tile_width, class Kernels = RealSolveKernels<typename Simd::Real>>
constexpr Kernels real_solve_kernels_for(bool has_fma) {
  return {Simd::lanes, has_fma, filled<Simd, tile_width>(typename Kernels::InLanes()),
          reflect_columns<Simd>};
}

/// The registers hold a tile of panel_width x `tile_width` vectors, and a row of its operands.
template <class Floats, class Doubles, int tile_width, bool has_fma = true>
inline constexpr SolveKernels solve_kernels_for{
    real_solve_kernels_for<Floats, tile_width>(has_fma),
    real_solve_kernels_for<Doubles, tile_width>(has_fma)};

}  // namespace viewkit::detail::cpu
