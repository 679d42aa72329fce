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

inline int device_attribute(cudaDeviceAttr name, int device) {
  int value = 0;
  check_cuda("viewkit", cudaDeviceGetAttribute(&value, name, device));
  return value;
}

}  // namespace viewkit::detail
