// Operands for gemm that are not plain Views: transposes, adjoints and raw memory. None copies.
#pragma once

#include <cstdint>

#include <viewkit/detail/gemm/problem.hpp>
#include <viewkit/detail/kokkos/checks.hpp>

namespace viewkit {
namespace detail {

/// A rank-2 View, and how gemm is to read it.
template <class View>
struct Operand {
  using view_type = View;

  View view;
  bool is_transposed = false;
  bool is_conjugated = false;

  // `auto`, so that an argument that is no View gets as far as the static_assert that names it.
  KOKKOS_INLINE_FUNCTION auto matrix() const {
    const auto plain = matrix_of<const ElementOf<View>>(view);
    return is_transposed ? plain.transposed() : plain;
  }
};

template <class View>
KOKKOS_INLINE_FUNCTION Operand<View> gemm_operand(const View& view) {
  return {view};
}

template <class View>
KOKKOS_INLINE_FUNCTION Operand<View> gemm_operand(const Operand<View>& operand) {
  return operand;
}

/// The View behind an argument that is either a View or an Operand.
template <class Argument>
using ViewOf = typename decltype(gemm_operand(std::declval<const Argument&>()))::view_type;

/// Whether a Factor can be alpha or beta for elements of type T. Integers take integers only:
/// 0.5 would silently become 0.
template <class T, class Factor>
inline constexpr bool is_factor_for = std::is_constructible_v<T, Factor> &&
                                      !(std::is_integral_v<T> && std::is_floating_point_v<Factor>);

template <class Alpha, class A, class B, class Beta, class C, class T = ElementOf<C>>
KOKKOS_INLINE_FUNCTION GemmProblem<T> gemm_problem(const Alpha& alpha, const Operand<A>& a,
                                                   const Operand<B>& b, const Beta& beta,
                                                   const C& c) {
  return {T(alpha),        a.matrix(),      b.matrix(),     T(beta),
          matrix_of<T>(c), a.is_conjugated, b.is_conjugated};
}

template <class View>
std::string operand_text(const char* argument, const Operand<View>& operand) {
  const std::string text = argument_text(argument, operand.view);
  return operand.is_transposed ? "the transpose of " + text : text;
}

}  // namespace detail

/// The transpose of a matrix, as an operand of gemm.
template <class A>
KOKKOS_INLINE_FUNCTION auto transposed(const A& a) {
  static_assert(detail::is_view_of_rank<detail::ViewOf<A>, 2>,
                "viewkit::transposed: A must be a View of rank 2");
  auto operand = detail::gemm_operand(a);
  operand.is_transposed = !operand.is_transposed;
  return operand;
}

/// The conjugate transpose of a matrix, as an operand of gemm.
template <class A>
KOKKOS_INLINE_FUNCTION auto adjoint(const A& a) {
  static_assert(detail::is_view_of_rank<detail::ViewOf<A>, 2>,
                "viewkit::adjoint: A must be a View of rank 2");
  auto operand = transposed(a);
  operand.is_conjugated = !operand.is_conjugated;
  return operand;
}

/// An unmanaged View whose element (i, j) is pointer[i * row_stride + j * column_stride].
/// Throws Error if a number is negative, or if there are elements and the pointer is null.
template <class MemorySpace, class T>
auto as_matrix(T* pointer, std::int64_t rows, std::int64_t columns, std::int64_t row_stride,
               std::int64_t column_stride = 1) {
  static_assert(Kokkos::is_space<MemorySpace>::value,
                "viewkit::as_matrix: MemorySpace must be a Kokkos memory space");
  if (rows < 0 || columns < 0 || row_stride < 0 || column_stride < 0) {
    detail::fail("viewkit::as_matrix", "extents (", rows, " x ", columns, ") and strides (",
                 row_stride, ", ", column_stride, ") must not be negative");
  }
  if (pointer == nullptr && rows > 0 && columns > 0) {
    detail::fail("viewkit::as_matrix", "the pointer to a ", rows, " x ", columns,
                 " matrix is null");
  }
  return Kokkos::View<T**, Kokkos::LayoutStride, MemorySpace,
                      Kokkos::MemoryTraits<Kokkos::Unmanaged>>(
      pointer, Kokkos::LayoutStride(rows, row_stride, columns, column_stride));
}

}  // namespace viewkit
