#include "cpu/reduce/fast.hpp"

namespace viewkit::detail::cpu {

FastKernels fast_sums_avx2() { return {add_fast<32>, add_fast<32>}; }

}  // namespace viewkit::detail::cpu
