// Compiler annotations for code that is shared with sources that do not include Kokkos.
#pragma once

#if defined(__CUDACC__) || defined(__HIPCC__)
#define VIEWKIT_INLINE __host__ __device__ __forceinline__
#else
#define VIEWKIT_INLINE inline __attribute__((always_inline))
#endif

// Unrolls the next loop on a GPU, where an array stays in registers only if its indices are
// constants. Host compilers decide for themselves.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define VIEWKIT_UNROLL _Pragma("unroll")
#else
#define VIEWKIT_UNROLL
#endif
