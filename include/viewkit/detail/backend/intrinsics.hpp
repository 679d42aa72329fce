#pragma once

#include <viewkit/detail/core/macros.hpp>

namespace viewkit::detail {

/// Asks a CUDA GPU to bring an address's line into its L2 cache. Does nothing elsewhere.
VIEWKIT_INLINE void prefetch_to_l2([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

}  // namespace viewkit::detail
