// What differs between Kokkos 3.4 and 5. No other file tests the version.
#pragma once

#include <cstddef>
#include <type_traits>

#include <Kokkos_Core.hpp>

namespace viewkit::detail {

template <class T>
inline constexpr bool is_view = Kokkos::is_view<std::decay_t<T>>::value;

template <class T>
inline constexpr bool is_execution_space = Kokkos::is_execution_space<std::decay_t<T>>::value;

template <class View>
inline constexpr int rank_of = static_cast<int>(View::traits::rank);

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

/// Raw memory that work queued on `exec` from now on can use.
template <class Exec>
void* allocate([[maybe_unused]] const Exec& exec, const char* label, std::size_t bytes) {
#if KOKKOS_VERSION >= 40300
  return typename Exec::memory_space().allocate(exec, label, bytes);
#else
  return typename Exec::memory_space().allocate(label, bytes);
#endif
}

}  // namespace viewkit::detail
