#include "cpu/arch/architecture.hpp"
#include "cpu/arch/avx2/simd.hpp"
#include "cpu/vector/axpby.hpp"
#include "cpu/vector/moduli.hpp"

namespace viewkit::detail::cpu {

constexpr VectorKernels avx2_vectors{axpby_kernels_here,
                                     moduli_kernels_for<Avx2<float>, Avx2<double>>};

}  // namespace viewkit::detail::cpu
