// Chooses the kernels of the solves for this process.
#include <string_view>

#include "cpu/arch/architecture.hpp"

namespace viewkit::detail::cpu {

const SolveKernels& solve_kernels() {
#ifdef __x86_64__
  static const std::string_view name = architecture().name;
  if (name == "avx512") return avx512_solves;
  if (name == "avx2") return avx2_solves;
#endif
  return portable_solves;
}

}  // namespace viewkit::detail::cpu
