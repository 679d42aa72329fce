#include "cpu/arch/architecture.hpp"
#include "cpu/arch/avx2/simd.hpp"
#include "cpu/solve/kernels.hpp"

namespace viewkit::detail::cpu {

constexpr SolveKernels avx2_solves = solve_kernels_for<Avx2<float>, Avx2<double>, /*tile_width=*/2>;

}  // namespace viewkit::detail::cpu
