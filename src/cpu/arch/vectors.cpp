// Chooses the kernels of updates and norms for this process.
#include "cpu/arch/architecture.hpp"

namespace viewkit::detail::cpu {
namespace {

const VectorKernels& vector_kernels() {
  static const VectorKernels& chosen = VIEWKIT_FOR_THIS_CPU(vectors);
  return chosen;
}

}  // namespace

const AxpbyKernels& axpby_kernels() { return vector_kernels().axpby; }
const ModuliKernels& moduli_kernels() { return vector_kernels().moduli; }

}  // namespace viewkit::detail::cpu
