// The names that gpu.hpp needs, for HIP.
#pragma once

#include <viewkit/detail/kokkos/spaces.hpp>

#ifdef KOKKOS_ENABLE_HIP

#define VIEWKIT_HAS_GPU 1

namespace viewkit::detail {

using GpuSpace = Kokkos::HIP;
using PinnedSpace = Kokkos::HIPHostPinnedSpace;

inline constexpr bool gpu_is_cuda = false;
inline constexpr int gpu_warp_size = Kokkos::Impl::HIPTraits::WarpSize;  ///< 64, or 32 on Radeon.

inline void* native_stream(const GpuSpace& exec) { return exec.hip_stream(); }
inline int device_of(const GpuSpace& exec) { return exec.hip_device(); }
inline int multiprocessors_of(const GpuSpace& exec) {
  return exec.hip_device_prop().multiProcessorCount;
}

}  // namespace viewkit::detail

#endif
