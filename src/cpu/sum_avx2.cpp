#include "cpu/sum_simd.hpp"

namespace viewkit::detail::cpu {

SumKernels avx2_sums() { return sums_of_width<32>(); }

}  // namespace viewkit::detail::cpu
