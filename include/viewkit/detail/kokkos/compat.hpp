// What differs between Kokkos 3.4 and 5. No other file tests the version.
#pragma once

#include <cstddef>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <viewkit/detail/core/complex.hpp>

namespace viewkit::detail {

// Where a backend has no 16-bit type, Kokkos gives its name to float.
template <class T>
inline constexpr int float_digits<
    T, std::enable_if_t<std::is_same_v<T, Kokkos::Experimental::half_t> && sizeof(T) == 2>> = 11;
#ifdef KOKKOS_BHALF_T_IS_FLOAT  // Defined, as true or false, wherever the type exists.
template <class T>
inline constexpr int float_digits<
    T, std::enable_if_t<std::is_same_v<T, Kokkos::Experimental::bhalf_t> && sizeof(T) == 2 &&
                        !std::is_same_v<T, Kokkos::Experimental::half_t>>> = 8;
#endif

/// Whether a host space can have several instances, each of which takes kernels from any thread.
inline constexpr bool has_host_instances = KOKKOS_VERSION >= 40000;

template <class T>
inline constexpr bool is_execution_space = Kokkos::is_execution_space<std::decay_t<T>>::value;

/// Waits for this instance alone.
template <class Exec>
void fence(const Exec& exec, [[maybe_unused]] const char* label) {
#if KOKKOS_VERSION >= 30500
  exec.fence(label);
#else
  exec.fence();
#endif
}

/// Calls a Kokkos Kernels function as call(exec). Where those take no instance, it is call(), on
/// the default instance, between fences that keep it in order with `exec`.
template <class Exec, class Call>
void call_on_instance(const Exec& exec, const Call& call) {
#if KOKKOS_VERSION >= 30700
  call(exec);
#else
  exec.fence();
  call();
  Exec().fence();
#endif
}

}  // namespace viewkit::detail
