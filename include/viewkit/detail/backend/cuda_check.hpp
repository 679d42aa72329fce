// Turns the CUDA runtime's status codes into exceptions.
#pragma once

#include <cuda_runtime_api.h>

#include <viewkit/detail/core/fail.hpp>

namespace viewkit::detail {

inline void check_cuda(const char* function, cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Once reported, it should not fail the caller's next launch too.
  fail(function, "CUDA reports ", cudaGetErrorName(status), ": ", cudaGetErrorString(status));
}

/// A function of the driver, by way of the runtime, so that a program need not link the driver.
template <class Pointer>
Pointer driver_function(const char* name) {
  void* entry = nullptr;
#if CUDART_VERSION >= 12050
  check_cuda("viewkit", cudaGetDriverEntryPointByVersion(name, &entry, 12000, cudaEnableDefault));
#else
  check_cuda("viewkit", cudaGetDriverEntryPoint(name, &entry, cudaEnableDefault));
#endif
  if (!entry) fail("viewkit", "the CUDA driver has no ", name);
  return reinterpret_cast<Pointer>(entry);
}

inline int device_attribute(cudaDeviceAttr name, int device) {
  int value = 0;
  check_cuda("viewkit", cudaDeviceGetAttribute(&value, name, device));
  return value;
}

}  // namespace viewkit::detail
