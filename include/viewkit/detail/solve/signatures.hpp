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
