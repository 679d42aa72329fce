// Operands that are not plain Views: transposes, adjoints and raw memory. None copies.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstdint>

#include <viewkit/detail/kokkos/operand.hpp>

namespace viewkit {

/// A with its last two indices swapped, as an operand of a product or the source of `copy` or
/// `axpby`. A is a View or a plain array.
template <class A>
KOKKOS_FORCEINLINE_FUNCTION auto transposed(const A& a) {
  const auto& view = detail::view_of(a);
  using Given = std::decay_t<decltype(view)>;
  static_assert(detail::is_view_of_ranks<detail::ViewOf<Given>, 2>,
                "viewkit::transposed: A must be a View of rank 2 or more");
  const auto given = detail::operand_of(view);
  return typename detail::Transpose<Given>::type{given.view, !given.is_transposed,
                                                 given.is_conjugated};
}

/// The same, conjugated.
template <class A>
KOKKOS_FORCEINLINE_FUNCTION auto adjoint(const A& a) {
  static_assert(
      detail::is_view_of_ranks<detail::ViewOf<std::decay_t<decltype(detail::view_of(a))>>, 2>,
      "viewkit::adjoint: A must be a View of rank 2 or more");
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

#include <viewkit/detail/core/epilogue.hpp>
