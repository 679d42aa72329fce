// The argument checks that the reductions share.
#pragma once

#include <viewkit/detail/kokkos/checks.hpp>
#include <viewkit/detail/reduce/offsets.hpp>
#include <viewkit/detail/reduce/sums.hpp>

// Macros, because the message of a static_assert has to be a literal.

#define VIEWKIT_ASSERT_OPERANDS(function, names, X, Y, rank)                          \
  static_assert(detail::is_view_of_rank<X, rank> && detail::is_view_of_rank<Y, rank>, \
                function ": " names " must be Kokkos::Views of rank " #rank);         \
  static_assert(std::is_same_v<detail::ElementOf<X>, detail::ElementOf<Y>> &&         \
                    detail::reduce::is_view_of_numbers<X>,                            \
                function ": " names " must hold numbers of the same type")

#define VIEWKIT_ASSERT_REACHES(function, names, Exec, ...)                    \
  static_assert(detail::can_access<Exec, __VA_ARGS__>,                        \
                function ": the execution space must have access to " names); \
  static_assert(detail::can_compute_all<Exec, __VA_ARGS__>, function ": a GPU has no long double")

#define VIEWKIT_ASSERT_OUTPUT(function, name, Out, X, rank)                                 \
  static_assert(detail::is_view_of_rank<Out, rank>,                                         \
                function ": " name " must be a Kokkos::View of rank " #rank);               \
  static_assert(detail::is_writable<Out>, function ": " name " must not be const");         \
  static_assert(detail::reduce::can_hold_sum<detail::ElementOf<Out>, detail::ElementOf<X>>, \
                function ": " name " must be integer, real or complex as the operands are")

#define VIEWKIT_ASSERT_ORDERED(function, View, How)                                           \
  static_assert(detail::is_view<View>, function ": v must be a Kokkos::View");                \
  static_assert(                                                                              \
      !std::is_same_v<How, NanPolicy> || detail::reduce::has_less<detail::ElementOf<View>>,   \
      function ": the elements of v have no operator<, so pass an order `less`");             \
  static_assert(                                                                              \
      !std::is_arithmetic_v<How> && (!std::is_enum_v<How> || std::is_same_v<How, NanPolicy>), \
      function ": the argument after v must be a NanPolicy or an order `less`")

namespace viewkit::detail::reduce {

template <class T, class = void>
inline constexpr bool has_less = is_half<T>;
template <class T>
inline constexpr bool
    has_less<T, std::void_t<decltype(std::declval<const T&>() < std::declval<const T&>())>> = true;

template <class View, bool = is_view<View>>
inline constexpr bool is_view_of_numbers = false;
template <class View>
inline constexpr bool is_view_of_numbers<View, true> = is_summable<ElementOf<View>>;

template <class View, bool = is_view_of_rank<View, 1>>
inline constexpr bool is_offsets_view = false;
template <class View>
inline constexpr bool is_offsets_view<View, true> =
    std::is_integral_v<ElementOf<View>> && sizeof(ElementOf<View>) <= 8;

template <class X, class Y>
void require_same_length(const char* function, const X& x, const Y& y) {
  if (x.extent(0) == y.extent(0)) return;
  fail(function, argument_text("x", x), " and ", argument_text("y", y),
       " must have the same length");
}

/// A View without memory has no elements, even if its extents are static or its rank is 0.
template <class View, class T = ElementOf<View>>
KOKKOS_INLINE_FUNCTION Strided<const T> elements_of(const View& view) {
  return {reinterpret_cast<const T*>(view.data()),
          view.data() ? shape_of(view) : Shape{1, {0}, {1}}};
}

/// The same as terms of a sum.
template <class View>
auto terms_of(const View& view) {
  return elements_of<View, KernelElementOf<View>>(view);
}

template <class View>
Offsets offsets_of(const View& view, std::size_t element_count) {
  return {vector_of<const ElementOf<View>>(view), static_cast<Index>(element_count)};
}

}  // namespace viewkit::detail::reduce
