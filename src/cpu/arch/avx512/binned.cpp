#include "cpu/reduce/binned.hpp"

namespace viewkit::detail::cpu {

BinnedKernels binned_sums_avx512() { return {add_binned<64>, add_binned<64>}; }

}  // namespace viewkit::detail::cpu
