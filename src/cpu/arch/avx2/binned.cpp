#include "cpu/reduce/binned.hpp"

namespace viewkit::detail::cpu {

BinnedKernels binned_sums_avx2() { return {add_binned<32>, add_binned<32>}; }

}  // namespace viewkit::detail::cpu
