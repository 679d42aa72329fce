// An instruction set's table of the kernels in this folder.
#pragma once

#include "cpu/solve/batch.hpp"
#include "cpu/solve/reflect.hpp"

namespace viewkit::detail::cpu {

/// The registers hold a tile of panel_width x `tile_width` vectors, and a row of its operands.
template <class Floats, class Doubles, int tile_width>
inline constexpr SolveKernels solve_kernels_for{
    {Floats::lanes, LaneSolver<Floats, tile_width>::run, reflect_columns<Floats>},
    {Doubles::lanes, LaneSolver<Doubles, tile_width>::run, reflect_columns<Doubles>}};

}  // namespace viewkit::detail::cpu
