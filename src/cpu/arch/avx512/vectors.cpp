#include "cpu/arch/architecture.hpp"
#include "cpu/arch/avx512/simd.hpp"
#include "cpu/vector/axpby.hpp"
#include "cpu/vector/moduli.hpp"

namespace viewkit::detail::cpu {

constexpr VectorKernels avx512_vectors{axpby_kernels_here,
                                       moduli_kernels_for<Avx512<float>, Avx512<double>>};

}  // namespace viewkit::detail::cpu
