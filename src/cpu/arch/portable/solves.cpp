#include "cpu/arch/architecture.hpp"
#include "cpu/arch/portable/simd.hpp"
#include "cpu/solve/kernels.hpp"

namespace viewkit::detail::cpu {

constexpr SolveKernels portable_solves =
    solve_kernels_for<Portable<float>, Portable<double>, /*tile_width=*/2, has_fast_fma>;

}  // namespace viewkit::detail::cpu
