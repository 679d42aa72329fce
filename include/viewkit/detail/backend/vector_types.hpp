// The vendors' small vectors, such as float3, whose members are x, y, z and w.
#pragma once

#include <Kokkos_Core.hpp>

namespace viewkit::detail {

/// How many of those members a type has; 0 for any other type.
template <class T>
inline constexpr int vector_width = 0;

#if defined(KOKKOS_ENABLE_HIP)

template <class T, unsigned width>
inline constexpr int vector_width<HIP_vector_type<T, width>> = width;

#elif defined(KOKKOS_ENABLE_CUDA)

#define VIEWKIT_WIDTH(TYPE, WIDTH) \
  template <>                      \
  inline constexpr int vector_width<TYPE> = WIDTH;
#define VIEWKIT_UP_TO_THREE(NAME) \
  VIEWKIT_WIDTH(NAME##1, 1) VIEWKIT_WIDTH(NAME##2, 2) VIEWKIT_WIDTH(NAME##3, 3)
#define VIEWKIT_NARROW_VECTORS(NAME) VIEWKIT_UP_TO_THREE(NAME) VIEWKIT_WIDTH(NAME##4, 4)
// CUDA 13 deprecates the four-wide vectors of 8-byte numbers for ones that name their alignment.
#if CUDART_VERSION >= 13000
#define VIEWKIT_WIDE_VECTORS(NAME) \
  VIEWKIT_UP_TO_THREE(NAME) VIEWKIT_WIDTH(NAME##4_16a, 4) VIEWKIT_WIDTH(NAME##4_32a, 4)
#else
#define VIEWKIT_WIDE_VECTORS(NAME) VIEWKIT_NARROW_VECTORS(NAME)
#endif

// clang-format off
VIEWKIT_NARROW_VECTORS(char) VIEWKIT_NARROW_VECTORS(uchar)
VIEWKIT_NARROW_VECTORS(short) VIEWKIT_NARROW_VECTORS(ushort)
VIEWKIT_NARROW_VECTORS(int) VIEWKIT_NARROW_VECTORS(uint)
VIEWKIT_WIDE_VECTORS(long) VIEWKIT_WIDE_VECTORS(ulong)
VIEWKIT_WIDE_VECTORS(longlong) VIEWKIT_WIDE_VECTORS(ulonglong)
VIEWKIT_NARROW_VECTORS(float) VIEWKIT_WIDE_VECTORS(double)
// clang-format on

#undef VIEWKIT_WIDTH
#undef VIEWKIT_UP_TO_THREE
#undef VIEWKIT_NARROW_VECTORS
#undef VIEWKIT_WIDE_VECTORS

#endif

}  // namespace viewkit::detail
