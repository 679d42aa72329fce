// What the serial:: and team:: solves share: each checks its types, and hands its Views to a crew.
#pragma once

#include <viewkit/detail/backend/in_kernel.hpp>
#include <viewkit/detail/solve/arguments.hpp>
#include <viewkit/detail/solve/cholesky.hpp>
#include <viewkit/detail/solve/least_squares.hpp>
#include <viewkit/detail/solve/team_lu.hpp>
#include <viewkit/detail/solve/unrolled.hpp>

#define VIEWKIT_REQUIRE_SQUARE(function, name, a) \
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL(function) ": " name " must be square", a, 0, a, 1)

#define VIEWKIT_REQUIRE_ROWS(function, a, b)                                                     \
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL(function) ": B must have as many rows as the matrix", \
                         a, 0, b, 0)

#define VIEWKIT_REQUIRE_PIVOTS(function, a, pivots)                                            \
  static_assert(                                                                               \
      fixed_extent<Pivots, 0> == 0 || fixed_extent<Pivots, 0> >= fixed_extent<decltype(a), 0>, \
      VIEWKIT_IN_KERNEL(function) ": pivots must have an element for each row");               \
  VIEWKIT_CHECK(extent_of(pivots, 0) >= extent_of(a, 0),                                       \
                VIEWKIT_IN_KERNEL(function) ": pivots must have an element for each row")

namespace viewkit::detail::solve {

/// B as a matrix. Its rows are counted by A, whose number the compiler may know.
template <class B>
KOKKOS_FORCEINLINE_FUNCTION auto right_sides(const B& b, Index rows) {
  const auto all = columns_of(b);
  return all.block(0, 0, rows, all.columns);
}

/// Returns work(crew), with the tiles for A's elements if the crew is one thread.
template <class A, class Crew, class Work>
KOKKOS_FORCEINLINE_FUNCTION int with_crew([[maybe_unused]] const Crew& crew, const Work& work) {
  if constexpr (Crew::is_solo) {
    return work(SoloFor<ElementOf<A>>());
  } else {
#if !VIEWKIT_ON_DEVICE
    if (is_alone(crew)) return work(SoloFor<ElementOf<A>>());
#endif
    return work(crew);
  }
}

/// The same, or small() for a thread alone if the compiler knows that A has few rows.
template <class A, class Crew, class Small, class Work>
KOKKOS_FORCEINLINE_FUNCTION int by_size(const Crew& crew, [[maybe_unused]] Index rows,
                                        const Small& small, [[maybe_unused]] const Work& work) {
  if constexpr (Crew::is_solo && is_short<A, 0>) {
    return small();
  } else {
    if (VIEWKIT_IS_CONSTANT(rows) && rows <= most_unrolled_side && is_alone(crew)) return small();
    return with_crew<ViewOf<A>>(crew, work);
  }
}

template <class Crew, class A, class Pivots>
KOKKOS_FORCEINLINE_FUNCTION int kernel_lu(const Crew& given, const A& a, const Pivots& pivots) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("lu"), "A", A, 2);
  VIEWKIT_ASSERT_INTS(VIEWKIT_IN_KERNEL("lu"), "pivots", Pivots, 1);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("lu"), "A", A);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("lu"), "pivots", Pivots);
  VIEWKIT_REQUIRE_SQUARE("lu", "A", a);
  VIEWKIT_REQUIRE_PIVOTS("lu", a, pivots);
  const auto matrix = columns_of(a);
  const auto rows = vector_of<int>(pivots);
  return by_size<A>(
      given, matrix.rows, [&]() VIEWKIT_INLINED { return unrolled_lu(matrix, rows); },
      [=](const auto& crew) { return factor_lu(crew, matrix, rows); });
}

template <class Crew, class Lu, class Pivots, class B>
KOKKOS_FORCEINLINE_FUNCTION int kernel_lu_solve(const Crew& given, const Lu& a,
                                                const Pivots& pivots, const B& b) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("lu_solve"), "LU", Lu, 2);
  VIEWKIT_ASSERT_INTS(VIEWKIT_IN_KERNEL("lu_solve"), "pivots", Pivots, 1);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("lu_solve"), "B", B, Lu, 1, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("lu_solve"), "B", B);
  VIEWKIT_REQUIRE_SQUARE("lu_solve", "LU", a);
  VIEWKIT_REQUIRE_PIVOTS("lu_solve", a, pivots);
  VIEWKIT_REQUIRE_ROWS("lu_solve", a, b);
  const auto matrix = operand_of(a).matrix();
  const auto rows = vector_of<const int>(pivots);
  const auto columns = right_sides(b, matrix.rows);
  return by_size<Lu>(
      given, matrix.rows,
      [&]() VIEWKIT_INLINED { return unrolled_lu_solve(matrix, rows, columns); },
      [=](const auto& crew) { return lu_solve(crew, matrix, rows, columns); });
}

template <class Crew, class A>
KOKKOS_FORCEINLINE_FUNCTION int kernel_cholesky(const Crew& given, const A& a) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("cholesky"), "A", A, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("cholesky"), "A", A);
  VIEWKIT_REQUIRE_SQUARE("cholesky", "A", a);
  const auto matrix = columns_of(a);
  return by_size<A>(
      given, matrix.rows, [&]() VIEWKIT_INLINED { return unrolled_cholesky(matrix); },
      [=](const auto& crew) { return cholesky(crew, matrix); });
}

template <class Crew, class L, class B>
KOKKOS_FORCEINLINE_FUNCTION int kernel_cholesky_solve(const Crew& given, const L& l, const B& b) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("cholesky_solve"), "L", L, 2);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("cholesky_solve"), "B", B, L, 1, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("cholesky_solve"), "B", B);
  VIEWKIT_REQUIRE_SQUARE("cholesky_solve", "L", l);
  VIEWKIT_REQUIRE_ROWS("cholesky_solve", l, b);
  const auto matrix = operand_of(l).matrix();
  const auto columns = right_sides(b, matrix.rows);
  return by_size<L>(
      given, matrix.rows,
      [&]() VIEWKIT_INLINED { return unrolled_cholesky_solve(matrix, columns); },
      [=](const auto& crew) { return cholesky_solve(crew, matrix, columns); });
}

template <class Crew, class A, class B>
KOKKOS_FORCEINLINE_FUNCTION int kernel_triangular_solve(const Crew& given, const A& a, const B& b,
                                                        Triangle triangle, Diagonal diagonal) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("triangular_solve"), "A", ViewOf<A>, 2);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("triangular_solve"), "B", B, ViewOf<A>, 1, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("triangular_solve"), "B", B);
  VIEWKIT_REQUIRE_SQUARE("triangular_solve", "A", a);
  VIEWKIT_REQUIRE_ROWS("triangular_solve", a, b);
  const auto operand = operand_of(a);
  const auto matrix = operand.matrix();
  const auto columns = right_sides(b, matrix.rows);
  return by_size<A>(
      given, matrix.rows,
      [&]() VIEWKIT_INLINED {
        return unrolled_triangular_solve(matrix, columns, triangle, diagonal,
                                         operand.is_conjugated);
      },
      [&](const auto& crew) VIEWKIT_INLINED {
        return triangular_solve(crew, matrix, columns, triangle, diagonal, operand.is_conjugated);
      });
}

template <class Crew, class A, class B, class X>
KOKKOS_INLINE_FUNCTION int kernel_least_squares(const Crew& given, const A& a, const B& b,
                                                const X& x, double rcond) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("least_squares"), "A", A, 2);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("least_squares"), "B", B, A, 1, 2);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("least_squares"), "X", X, A, 1, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("least_squares"), "A", A);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("least_squares"), "B", B);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("least_squares"), "X", X);
  VIEWKIT_REQUIRE_ROWS("least_squares", a, b);
  VIEWKIT_REQUIRE_EXTENT(
      VIEWKIT_IN_KERNEL("least_squares") ": X must have a row for each column of A", a, 1, x, 0);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("least_squares") ": X must have as many columns as B", b,
                         1, x, 1);
  return with_crew<A>(given, [&](const auto& crew) {
    return least_squares(crew, columns_of(a), columns_of(b), columns_of(x), rcond);
  });
}

template <class Crew, class A, class X>
KOKKOS_INLINE_FUNCTION int kernel_pseudo_inverse(const Crew& given, const A& a, const X& x,
                                                 double rcond) {
  VIEWKIT_ASSERT_MATRICES(VIEWKIT_IN_KERNEL("pseudo_inverse"), "A", A, 2);
  VIEWKIT_ASSERT_COLUMNS(VIEWKIT_IN_KERNEL("pseudo_inverse"), "X", X, A, 2, 2);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("pseudo_inverse"), "A", A);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("pseudo_inverse"), "X", X);
  VIEWKIT_REQUIRE_EXTENT(
      VIEWKIT_IN_KERNEL("pseudo_inverse") ": X must have a row for each column of A", a, 1, x, 0);
  VIEWKIT_REQUIRE_EXTENT(
      VIEWKIT_IN_KERNEL("pseudo_inverse") ": X must have a column for each row of A", a, 0, x, 1);
  return with_crew<A>(given, [&](const auto& crew) {
    return pseudo_inverse(crew, columns_of(a), columns_of(x), rcond);
  });
}

}  // namespace viewkit::detail::solve

#undef VIEWKIT_REQUIRE_SQUARE
#undef VIEWKIT_REQUIRE_ROWS
#undef VIEWKIT_REQUIRE_PIVOTS
