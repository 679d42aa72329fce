// Questions about execution spaces, and the list of those that the library is compiled for.
#pragma once

#include <type_traits>

#include <viewkit/detail/core/strided.hpp>
#include <viewkit/detail/kokkos/compat.hpp>

namespace viewkit::detail {

/// Selects the overload that takes an execution space instance first.
template <class Exec>
using IfExecutionSpace = std::enable_if_t<is_execution_space<Exec>, int>;

/// Selects the overload that does not.
template <class T>
using IfNotExecutionSpace = std::enable_if_t<!is_execution_space<T>, int>;

/// Where a call runs that names no instance. For what is not a View any will do: the call goes on
/// to fail its static_assert.
template <class View>
auto default_instance() {
  if constexpr (is_view<View>) {
    return typename View::execution_space();
  } else {
    return Kokkos::DefaultExecutionSpace();
  }
}

template <class Exec>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

template <class Exec>
inline constexpr bool is_cuda = false;
#ifdef KOKKOS_ENABLE_CUDA
template <>
inline constexpr bool is_cuda<Kokkos::Cuda> = true;
#endif

template <class Exec, class... Views>
inline constexpr bool can_access =
    (Kokkos::SpaceAccessibility<Exec, typename Views::memory_space>::accessible && ...);

/// A range over 64-bit positions.
template <class Exec>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

}  // namespace viewkit::detail

// Kernels for the default spaces and the BLAS types are compiled once, into the library. A header
// declares them `extern template` through these lists, and a source in src/ defines them; any
// other space or type is instantiated in the caller's file.
#ifdef KOKKOS_ENABLE_CUDA
#define VIEWKIT_FOR_EACH_SPACE(MACRO, ...) \
  MACRO(Kokkos::Cuda, __VA_ARGS__) MACRO(Kokkos::DefaultHostExecutionSpace, __VA_ARGS__)
#else
#define VIEWKIT_FOR_EACH_SPACE(MACRO, ...) MACRO(Kokkos::DefaultHostExecutionSpace, __VA_ARGS__)
#endif

#define VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(MACRO, PREFIX)        \
  VIEWKIT_FOR_EACH_SPACE(MACRO, float, PREFIX)                  \
  VIEWKIT_FOR_EACH_SPACE(MACRO, double, PREFIX)                 \
  VIEWKIT_FOR_EACH_SPACE(MACRO, Kokkos::complex<float>, PREFIX) \
  VIEWKIT_FOR_EACH_SPACE(MACRO, Kokkos::complex<double>, PREFIX)
