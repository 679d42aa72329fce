#include "cpu/random/samplers.hpp"

#include "cpu/arch/architecture.hpp"

namespace viewkit::detail::cpu {

constexpr Samplers portable_samplers = samplers_for<NoLanes>;

}  // namespace viewkit::detail::cpu
