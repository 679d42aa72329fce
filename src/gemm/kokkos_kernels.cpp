#include <KokkosKernels_config.h>

#include <viewkit/detail/gemm/dispatch.hpp>

namespace viewkit::detail {

bool kokkos_kernels_has_vendor_blas([[maybe_unused]] bool on_host) {
#ifdef KOKKOSKERNELS_ENABLE_TPL_BLAS
  if (on_host) return true;
#endif
#if defined(KOKKOSKERNELS_ENABLE_TPL_CUBLAS) || defined(KOKKOSKERNELS_ENABLE_TPL_ROCBLAS)
  if (!on_host) return true;
#endif
  return false;
}

}  // namespace viewkit::detail
