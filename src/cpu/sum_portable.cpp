#include "cpu/sum_simd.hpp"

namespace viewkit::detail::cpu {

SumKernels portable_sums() { return sums_of_width<16>(); }

}  // namespace viewkit::detail::cpu
