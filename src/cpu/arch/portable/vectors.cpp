#include "cpu/arch/architecture.hpp"
#include "cpu/arch/portable/simd.hpp"
#include "cpu/vector/axpby.hpp"
#include "cpu/vector/moduli.hpp"

namespace viewkit::detail::cpu {

constexpr VectorKernels portable_vectors{axpby_kernels_here,
                                         moduli_kernels_for<Portable<float>, Portable<double>>};

}  // namespace viewkit::detail::cpu
