// From compute capability 9.0 on, a kernel can be set up while the one before it in the stream
// still runs, which saves a short kernel a good part of its time.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <initializer_list>

namespace viewkit::detail::cuda {

/// A kernel that `launch_early` starts calls this before it touches global memory.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Lets the next kernel, if launched early, take its place and wait there.
__device__ __forceinline__ void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

inline cudaError_t launch_early(const void* kernel, dim3 blocks, dim3 threads, int shared_bytes,
                                cudaStream_t stream, std::initializer_list<const void*> arguments) {
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  // Older graphs cannot hold such a launch.
  const bool can_be_early = __CUDA_ARCH_LIST__ >= 900 && CUDART_VERSION >= 12030;
  const cudaLaunchConfig_t launch{blocks, threads, std::size_t(shared_bytes),
                                  stream, &early,  can_be_early ? 1U : 0U};
  return cudaLaunchKernelExC(&launch, kernel, const_cast<void**>(arguments.begin()));
}

}  // namespace viewkit::detail::cuda
