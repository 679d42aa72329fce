// The runtime of CUDA or of HIP under one spelling: VIEWKIT_GPU(Malloc) is cudaMalloc or hipMalloc.
#pragma once

#include <viewkit/detail/backend/gpu.hpp>
#include <viewkit/detail/core/fail.hpp>

#if defined(KOKKOS_ENABLE_CUDA)

#include <viewkit/detail/backend/cuda_check.hpp>

#define VIEWKIT_GPU(name) cuda##name

namespace viewkit::detail {

using DeviceProperties = cudaDeviceProp;
inline constexpr auto memory_clock_attribute = cudaDevAttrMemoryClockRate;
inline constexpr auto cache_size_attribute = cudaDevAttrL2CacheSize;
inline constexpr auto check_gpu = check_cuda;

}  // namespace viewkit::detail

#elif defined(KOKKOS_ENABLE_HIP)

#define VIEWKIT_GPU(name) hip##name

namespace viewkit::detail {

using DeviceProperties = hipDeviceProp_t;
inline constexpr auto memory_clock_attribute = hipDeviceAttributeMemoryClockRate;
inline constexpr auto cache_size_attribute = hipDeviceAttributeL2CacheSize;

inline void check_gpu(const char* function, hipError_t status) {
  if (status == hipSuccess) return;
  static_cast<void>(hipGetLastError());  // It should not fail the caller's next launch too.
  fail(function, "HIP reports ", hipGetErrorName(status), ": ", hipGetErrorString(status));
}

}  // namespace viewkit::detail

#endif

#ifdef VIEWKIT_HAS_GPU

namespace viewkit::detail {

inline auto native(const Stream& stream) {
  return static_cast<VIEWKIT_GPU(Stream_t)>(stream.handle);
}

/// For a destructor, which cannot throw. A failure stays the runtime's last error, and so the next
/// launch reports it.
inline void leave_for_next_check(VIEWKIT_GPU(Error_t)) {}

}  // namespace viewkit::detail

#endif
