// The table for any CPU, on the compiler's generic 16-byte vectors: SSE2, NEON, VSX or scalars.
#include "cpu/arch/architecture.hpp"
#include "cpu/arch/portable/simd.hpp"
#include "cpu/gemm/microkernel.hpp"
#include "cpu/reduce/kernels.hpp"

namespace viewkit::detail::cpu {
namespace {

template <class Real>
constexpr GemmKernels<Real> gemm_kernels() {
  GemmKernels<Real> kernels = gemm_kernels_for<Portable<Real>, 4, 4>;
  kernels.fusing = &in_order_kernels_for<Portable<Real, true>, 4, 4>;
  return kernels;
}

}  // namespace

// Measured on an Ice Lake Xeon.
constexpr Architecture portable{
    "portable",
    gemm_kernels<float>(),
    gemm_kernels<double>(),
    {/*block_depth=*/256, /*block_bytes=*/512 << 10, /*block_rows=*/1024, /*unpacked_rows=*/12,
     /*unpacked_bytes=*/32 << 10, /*parts_per_thread=*/8},
    sum_kernels_for<Portable<float>, Portable<double>>};

}  // namespace viewkit::detail::cpu
