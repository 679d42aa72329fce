// Chooses the kernels of random numbers for this process.
#include "cpu/arch/architecture.hpp"

namespace viewkit::detail::cpu {

const Samplers& samplers() {
  static const Samplers& chosen = VIEWKIT_FOR_THIS_CPU(samplers);
  return chosen;
}

}  // namespace viewkit::detail::cpu
