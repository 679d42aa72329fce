#include "cpu/arch/architecture.hpp"
#include "cpu/arch/avx512/simd.hpp"
#include "cpu/solve/kernels.hpp"

namespace viewkit::detail::cpu {

constexpr SolveKernels avx512_solves =
    solve_kernels_for<Avx512<float>, Avx512<double>, /*tile_width=*/4>;

}  // namespace viewkit::detail::cpu
