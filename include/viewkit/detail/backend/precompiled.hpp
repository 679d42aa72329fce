// Kernels for the default spaces and the BLAS types are compiled once, into the library. A header
// names them in these lists after `extern template`, and a source in src/ after `template`: see
// src/CMakeLists.txt. Any other space or type is instantiated in the caller's file.
#pragma once

#include <viewkit/detail/backend/gpu.hpp>

namespace viewkit::detail {

using ComplexFloat = KernelType<Kokkos::complex<float>>;
using ComplexDouble = KernelType<Kokkos::complex<double>>;

}  // namespace viewkit::detail

#define VIEWKIT_INSTANTIATE(PREFIX, ...) PREFIX decltype(__VA_ARGS__) __VA_ARGS__;

#ifdef VIEWKIT_HAS_GPU
#define VIEWKIT_ALSO_FOR_GPU(...) VIEWKIT_INSTANTIATE(__VA_ARGS__)
#else
#define VIEWKIT_ALSO_FOR_GPU(...)
#endif

// clang-format off

/// function<Exec>
#define VIEWKIT_FOR_SPACES(PREFIX, function)                               \
  VIEWKIT_INSTANTIATE(PREFIX, function<Kokkos::DefaultHostExecutionSpace>) \
  VIEWKIT_ALSO_FOR_GPU(PREFIX, function<GpuSpace>)

/// function<Exec, ...>
#define VIEWKIT_FOR_SPACES_WITH(PREFIX, function, ...)                                  \
  VIEWKIT_INSTANTIATE(PREFIX, function<Kokkos::DefaultHostExecutionSpace, __VA_ARGS__>) \
  VIEWKIT_ALSO_FOR_GPU(PREFIX, function<GpuSpace, __VA_ARGS__>)

/// function<Exec, T>
#define VIEWKIT_FOR_SCALARS(PREFIX, function)             \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, float)        \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, double)       \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, ComplexFloat) \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, ComplexDouble)

/// function<Exec, T, Other>
#define VIEWKIT_FOR_SCALARS_WITH(PREFIX, function, Other)        \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, float, Other)        \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, double, Other)       \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, ComplexFloat, Other) \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, ComplexDouble, Other)

// clang-format on
