// What the serial:: and team:: solves share: each checks its types, and hands its Views to a crew.
#pragma once

#include <viewkit/detail/backend/in_kernel.hpp>
#include <viewkit/detail/solve/in_kernel_arithmetic.hpp>
#include <viewkit/detail/solve/signatures.hpp>

#define VIEWKIT_ASSERT_MATRIX(function, name, A)                \
  VIEWKIT_ASSERT_RANK(VIEWKIT_IN_KERNEL(function), name, A, 2); \
  VIEWKIT_ASSERT_BLAS_VIEW(VIEWKIT_IN_KERNEL(function), name, A)

#define VIEWKIT_ASSERT_OVERWRITTEN(function, A) \
  VIEWKIT_ASSERT_MATRIX(function, "A", A);      \
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL(function), "A", A)

/// An output of rank 1 or 2.
#define VIEWKIT_ASSERT_COLUMNS(function, name, View, A)                                  \
  static_assert(detail::is_view_of_ranks<View, 1, 2>,                                    \
                VIEWKIT_IN_KERNEL(function) ": " name " must be a View of rank 1 or 2"); \
  VIEWKIT_ASSERT_SCALARS(VIEWKIT_IN_KERNEL(function), name, View, A);                    \
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL(function), name, View)

#define VIEWKIT_ASSERT_INTS(function, name, View)                  \
  VIEWKIT_ASSERT_RANK(VIEWKIT_IN_KERNEL(function), name, View, 1); \
  VIEWKIT_ASSERT_INT(VIEWKIT_IN_KERNEL(function), name, View)

#define VIEWKIT_REQUIRE_SQUARE(function, name, a) \
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL(function) ": " name " must be square", a, 0, a, 1)

#define VIEWKIT_REQUIRE_ROWS(function, a, b)                                                     \
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL(function) ": B must have as many rows as the matrix", \
                         a, 0, b, 0)

/// An output x of rank 2, with the extents of a's axes d and e.
#define VIEWKIT_REQUIRE_RESULT(function, name, x, a, d, e, shape)                                \
  VIEWKIT_ASSERT_RANK(VIEWKIT_IN_KERNEL(function), name, std::decay_t<decltype(x)>, 2);          \
  VIEWKIT_ASSERT_COLUMNS(function, name, std::decay_t<decltype(x)>, std::decay_t<decltype(a)>);  \
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL(function) ": " name " must have " shape, a, d, x, 0); \
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL(function) ": " name " must have " shape, a, e, x, 1)

namespace viewkit::detail::solve {

/// The View as a matrix. A vector is one column.
template <class View, class T = KernelElementOf<View>>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> columns_of(const View& view) {
  const auto given = operand_of(view);
  return {const_cast<T*>(pointer_of<const T>(view)), given.extent(0), given.extent(1),
          given.stride(0), rank_in(view) > 1 ? given.stride(1) : 1};
}

/// B as a matrix. It takes its number of rows from A, where that may be a compile-time constant.
template <class B>
KOKKOS_FORCEINLINE_FUNCTION auto right_sides(const B& b, Index rows) {
  const auto all = columns_of(b);
  return all.block(0, 0, rows, all.columns);
}

/// Returns work(crew), with the tiles for A's elements if the crew is one thread.
template <class A, class Crew, class Work>
KOKKOS_FORCEINLINE_FUNCTION auto with_crew([[maybe_unused]] const Crew& crew, const Work& work) {
  if constexpr (Crew::is_solo) {
    return work(TiledThreadFor<ElementOf<A>>());
  } else {
#if !VIEWKIT_ON_DEVICE
    if (is_alone(crew)) return work(TiledThreadFor<ElementOf<A>>());
#endif
    return work(crew);
  }
}

/// Whether one thread works on A, and A's static extents are small enough for registers.
template <class Member, class A>
inline constexpr bool fits_registers =
    std::is_same_v<Member, OneThread> && (fixed_extent<A, 0> > 0 && fixed_extent<A, 1> > 0) &&
    (fixed_extent<A, 0> <= most_small_side) && (fixed_extent<A, 1> <= most_small_side);

}  // namespace viewkit::detail::solve
