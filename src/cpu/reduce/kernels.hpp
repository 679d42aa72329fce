// The sums of one instruction set, given its vector types.
#pragma once

#include "cpu/reduce/binned_rows.hpp"
#include "cpu/reduce/fast.hpp"
#include "cpu/reduce/rows.hpp"

namespace viewkit::detail::cpu {

template <class Floats, class Doubles>
inline constexpr SumKernels sum_kernels_for{
    {add_fast<Floats>},
    {add_fast<Doubles>},
    {add_binned<Doubles::lanes>},
    {add_binned<Doubles::lanes>},
    {{add_along<Floats, 1>, add_along<Floats, 2>}, {add_across<Floats, 1>, add_across<Floats, 2>}},
    {{add_along<Doubles, 1>, add_along<Doubles, 2>},
     {add_across<Doubles, 1>, add_across<Doubles, 2>}},
    {add_binned_rows<Doubles::lanes>, round_binned_rows<Doubles::lanes>},
    {add_binned_rows<Doubles::lanes>, round_binned_rows<Doubles::lanes>}};

}  // namespace viewkit::detail::cpu
