#include "cpu/reduce/fast.hpp"

namespace viewkit::detail::cpu {

FastKernels fast_sums_portable() { return {add_fast<16>, add_fast<16>}; }

}  // namespace viewkit::detail::cpu
