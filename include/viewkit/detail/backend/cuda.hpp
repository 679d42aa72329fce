// The names that gpu.hpp needs, for CUDA.
#pragma once

#include <viewkit/detail/kokkos/spaces.hpp>

#ifdef KOKKOS_ENABLE_CUDA

#define VIEWKIT_HAS_GPU 1

namespace viewkit::detail {

using GpuSpace = Kokkos::Cuda;
using PinnedSpace = Kokkos::CudaHostPinnedSpace;

inline constexpr bool gpu_is_cuda = true;
inline constexpr int gpu_warp_size = 32;

inline void* native_stream(const GpuSpace& exec) { return exec.cuda_stream(); }
inline int device_of(const GpuSpace& exec) { return exec.cuda_device(); }
inline int multiprocessors_of(const GpuSpace& exec) {
  return exec.cuda_device_prop().multiProcessorCount;
}

}  // namespace viewkit::detail

#endif
