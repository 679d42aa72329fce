// Alpha or beta: a number, or a rank-0 View that is read when the kernel runs.
#pragma once

#include <viewkit/detail/kokkos/checks.hpp>

namespace viewkit::detail::vector {

template <class T>
struct Factor {
  T number;
  const RealOf<T>* parts = nullptr;  ///< Of the View's element, if it is a View.
  bool has_two_parts = false;

  VIEWKIT_INLINE T get() const {
    if (!parts) return number;
    if constexpr (is_complex<T>) {
      return {parts[0], has_two_parts ? parts[1] : 0};
    } else {
      return parts[0];
    }
  }
};

/// Whether a Given can be a factor for elements of type T. A View holds T or its real type.
template <class T, class Given, bool = is_view<Given>>
inline constexpr bool is_factor = std::is_constructible_v<T, Given>;
template <class T, class View>
inline constexpr bool is_factor<T, View, true> =
    is_view_of_rank<View, 0> && std::is_same_v<RealOf<ElementOf<View>>, RealOf<T>> &&
    (is_complex<T> || !is_complex<ElementOf<View>>);

template <class Exec, class Given, bool = is_view<Given>>
inline constexpr bool reaches_factor = true;
template <class Exec, class View>
inline constexpr bool reaches_factor<Exec, View, true> = can_access<Exec, View>;

template <class T, class Given>
KOKKOS_FORCEINLINE_FUNCTION Factor<KernelType<T>> factor_of(const Given& given) {
  if constexpr (is_view<Given>) {
    return {{}, reinterpret_cast<const RealOf<T>*>(data_of(given)), is_complex<ElementOf<Given>>};
  } else if constexpr (is_real<RealOf<Given>>) {
    return {convert<KernelType<T>>(given)};
  } else {
    return {convert<KernelType<T>>(T(given))};
  }
}

/// Throws unless a factor that is a View has memory, which the call does not write.
template <class Output, class Given>
void require_factor([[maybe_unused]] const char* function,
                    [[maybe_unused]] const Argument<Output>& output,
                    [[maybe_unused]] const char* name, [[maybe_unused]] const Given& factor) {
  if constexpr (is_view<Given>) {
    require_rank(function, name, factor, 0);
    require_separate_output(function, output, Argument(name, factor));
  }
}

}  // namespace viewkit::detail::vector

#define VIEWKIT_ASSERT_FACTOR(function, name, Given, T)                                  \
  static_assert(detail::vector::is_factor<T, Given>,                                     \
                function ": " name                                                       \
                         " must convert to the element type, or be a rank-0 View of it " \
                         "or of its real type")
