#include "cpu/reduce/binned.hpp"

namespace viewkit::detail::cpu {

BinnedKernels binned_sums_portable() { return {add_binned<16>, add_binned<16>}; }

}  // namespace viewkit::detail::cpu
