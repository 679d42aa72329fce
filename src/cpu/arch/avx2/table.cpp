// The table for AVX2 with FMA: 12 of the 16 registers hold a tile of C.
#include "cpu/arch/architecture.hpp"
#include "cpu/arch/avx2/simd.hpp"
#include "cpu/gemm/microkernel.hpp"
#include "cpu/reduce/kernels.hpp"

namespace viewkit::detail::cpu {

// Measured on an Ice Lake Xeon.
constexpr Architecture avx2{
    "avx2",
    gemm_kernels_for<Avx2<float>, 8, 6>,
    gemm_kernels_for<Avx2<double>, 8, 6>,
    {/*block_depth=*/256, /*block_bytes=*/512 << 10, /*block_rows=*/1024, /*unpacked_rows=*/12,
     /*unpacked_bytes=*/32 << 10, /*parts_per_thread=*/8},
    sum_kernels_for<Avx2<float>, Avx2<double>>};

}  // namespace viewkit::detail::cpu
