// Chooses the kernels of the solves for this process.
#include "cpu/arch/architecture.hpp"

namespace viewkit::detail::cpu {

const SolveKernels& solve_kernels() {
  static const SolveKernels& chosen = VIEWKIT_FOR_THIS_CPU(solves);
  return chosen;
}

}  // namespace viewkit::detail::cpu
