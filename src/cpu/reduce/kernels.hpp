// The sums of one instruction set, given its vector types.
#pragma once

#include "cpu/reduce/binned.hpp"
#include "cpu/reduce/fast.hpp"
#include "cpu/reduce/rows.hpp"

namespace viewkit::detail::cpu {

template <class Floats, class Doubles>
inline constexpr SumKernels sum_kernels_for{{add_fast<Floats>},
                                            {add_fast<Doubles>},
                                            {add_binned<Doubles::lanes>},
                                            {add_binned<Doubles::lanes>},
                                            {add_along<Floats>, add_across<Floats>},
                                            {add_along<Doubles>, add_across<Doubles>}};

}  // namespace viewkit::detail::cpu
