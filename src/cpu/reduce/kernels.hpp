// The sums of one instruction set, given its vector types.
#pragma once

#include "cpu/reduce/binned.hpp"
#include "cpu/reduce/fast.hpp"

namespace viewkit::detail::cpu {

template <class Floats, class Doubles>
inline constexpr SumKernels sum_kernels_for{{add_fast<Floats>},
                                            {add_fast<Doubles>},
                                            {add_binned<Doubles::lanes>},
                                            {add_binned<Doubles::lanes>}};

}  // namespace viewkit::detail::cpu
