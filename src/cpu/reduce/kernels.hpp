// The sums of one instruction set, given its vector types.
#pragma once

#include "cpu/reduce/binned.hpp"
#include "cpu/reduce/binned_rows.hpp"
#include "cpu/reduce/fast.hpp"
#include "cpu/reduce/rows.hpp"

namespace viewkit::detail::cpu {

template <class Floats, class Doubles>
inline constexpr SumKernels sum_kernels_for{
    {add_fast<Floats>},
    {add_fast<Doubles>},
    {add_binned<Floats>},
    {add_binned<Doubles>},
    {add_along<Floats>, add_across<Floats>},
    {add_along<Doubles>, add_across<Doubles>},
    {add_binned_rows<Floats>, round_binned_rows<Floats, Doubles>},
    {add_binned_rows<Doubles>, round_binned_rows<Doubles, Doubles>}};

}  // namespace viewkit::detail::cpu
