// The types that the arguments of a solve must have, in a batch and inside a kernel. An argument
// has the type `View` and is called `name`. `A` is the type of the matrices.
#pragma once

#include <viewkit/detail/kokkos/operand.hpp>
#include <viewkit/detail/reduce/signatures.hpp>

#define VIEWKIT_ASSERT_SCALARS(function, name, View, A)                        \
  static_assert(std::is_same_v<detail::ElementOf<View>, detail::ElementOf<A>>, \
                function ": " name " must have the element type of the matrix")

#define VIEWKIT_ASSERT_REALS(function, name, View, A)                                          \
  static_assert(std::is_same_v<detail::ElementOf<View>, detail::RealOf<detail::ElementOf<A>>>, \
                function ": " name " must have the real type of the matrix")

#define VIEWKIT_ASSERT_INT(function, name, View)              \
  static_assert(std::is_same_v<detail::ElementOf<View>, int>, \
                function ": " name " must be a View of int")

/// Declares an overload for a call that has only so many Views, which is one too few. It gives one
/// message where the compiler would list all other overloads.
#define VIEWKIT_EXPLAIN_MISSING(function, missing, ...)                                            \
  template <class... Arguments,                                                                    \
            std::enable_if_t<detail::is_one_of(detail::count_of_views<Arguments...>, __VA_ARGS__), \
                             int> = 0>                                                             \
  void function(const Arguments&...) {                                                             \
    static_assert(sizeof...(Arguments) == 0,                                                       \
                  "viewkit::" #function ": a View is missing; the last View must be " missing);    \
  }

#define VIEWKIT_EXPLAIN_MISSING_STATUS(function, ...) \
  VIEWKIT_EXPLAIN_MISSING(function, "`status`, with an int for each system", __VA_ARGS__)

namespace viewkit::detail {

template <class... Arguments>
inline constexpr int count_of_views = (0 + ... + is_view<ViewOf<Arguments>>);

constexpr bool is_one_of(int count, int first, int second = -1) {
  return count == first || count == second;
}

}  // namespace viewkit::detail
