#include "cpu/sum_simd.hpp"

namespace viewkit::detail::cpu {

SumKernels avx512_sums() { return sums_of_width<64>(); }

}  // namespace viewkit::detail::cpu
