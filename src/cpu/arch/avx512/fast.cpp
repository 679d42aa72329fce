#include "cpu/reduce/fast.hpp"

namespace viewkit::detail::cpu {

FastKernels fast_sums_avx512() { return {add_fast<64>, add_fast<64>}; }

}  // namespace viewkit::detail::cpu
