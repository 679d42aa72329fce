// The serial:: and team:: solves of square systems.
#pragma once

#include <viewkit/detail/solve/cholesky.hpp>
#include <viewkit/detail/solve/in_kernel_operands.hpp>
#include <viewkit/detail/solve/inverse.hpp>
#include <viewkit/detail/solve/unrolled.hpp>

#define VIEWKIT_REQUIRE_PIVOTS(function, a, pivots)                                            \
  static_assert(                                                                               \
      fixed_extent<Pivots, 0> == 0 || fixed_extent<Pivots, 0> >= fixed_extent<decltype(a), 0>, \
      VIEWKIT_IN_KERNEL(function) ": pivots must have an element for each row");               \
  VIEWKIT_CHECK(extent_of(pivots, 0) >= operand_of(a).extent(0),                               \
                VIEWKIT_IN_KERNEL(function) ": pivots must have an element for each row")

namespace viewkit::detail::solve {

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
  VIEWKIT_ASSERT_OVERWRITTEN("lu", A);
  VIEWKIT_ASSERT_INTS("lu", "pivots", Pivots);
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
  VIEWKIT_ASSERT_MATRIX("lu_solve", "LU", ViewOf<Lu>);
  VIEWKIT_ASSERT_INTS("lu_solve", "pivots", Pivots);
  VIEWKIT_ASSERT_COLUMNS("lu_solve", "B", B, ViewOf<Lu>);
  VIEWKIT_REQUIRE_SQUARE("lu_solve", "LU", a);
  VIEWKIT_REQUIRE_PIVOTS("lu_solve", a, pivots);
  VIEWKIT_REQUIRE_ROWS("lu_solve", a, b);
  const auto matrix = operand_of(a).matrix();
  const auto rows = vector_of<const int>(pivots);
  const bool is_transposed = operand_of(a).is_transposed,
             is_conjugated = operand_of(a).is_conjugated;
  const auto columns = right_sides(b, matrix.rows);
  return by_size<Lu>(
      given, matrix.rows,
      [&]() VIEWKIT_INLINED {
        return unrolled_lu_solve(matrix, rows, columns, is_transposed, is_conjugated);
      },
      [&](const auto& crew) VIEWKIT_INLINED {
        return lu_solve(crew, matrix, rows, columns, is_transposed, is_conjugated);
      });
}

template <class Crew, class A>
KOKKOS_FORCEINLINE_FUNCTION int kernel_cholesky(const Crew& given, const A& a) {
  VIEWKIT_ASSERT_OVERWRITTEN("cholesky", A);
  VIEWKIT_REQUIRE_SQUARE("cholesky", "A", a);
  const auto matrix = columns_of(a);
  return by_size<A>(
      given, matrix.rows, [&]() VIEWKIT_INLINED { return unrolled_cholesky(matrix); },
      [=](const auto& crew) { return cholesky(crew, matrix); });
}

template <class Crew, class L, class B>
KOKKOS_FORCEINLINE_FUNCTION int kernel_cholesky_solve(const Crew& given, const L& l, const B& b) {
  VIEWKIT_ASSERT_MATRIX("cholesky_solve", "L", L);
  VIEWKIT_ASSERT_COLUMNS("cholesky_solve", "B", B, L);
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
  VIEWKIT_ASSERT_MATRIX("triangular_solve", "A", ViewOf<A>);
  VIEWKIT_ASSERT_COLUMNS("triangular_solve", "B", B, ViewOf<A>);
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

template <class Crew, class A, class X>
KOKKOS_FORCEINLINE_FUNCTION int kernel_inverse([[maybe_unused]] const Crew& given, const A& a,
                                               const X& x) {
  VIEWKIT_ASSERT_OVERWRITTEN("inverse", A);
  VIEWKIT_REQUIRE_SQUARE("inverse", "A", a);
  VIEWKIT_REQUIRE_RESULT("inverse", "X", x, a, 0, 1, "the extents of A");
  if constexpr (is_held<Crew, A>) {
    return small_inverse<fixed_extent<A, 0>>(columns_of(a), columns_of(x));
  } else {
    return with_crew<A>(
        given, [&](const auto& crew) { return inverse(crew, columns_of(a), columns_of(x)); });
  }
}

template <class Crew, class A>
KOKKOS_FORCEINLINE_FUNCTION auto kernel_determinant([[maybe_unused]] const Crew& given,
                                                    const A& a) {
  VIEWKIT_ASSERT_OVERWRITTEN("determinant", A);
  VIEWKIT_REQUIRE_SQUARE("determinant", "A", a);
  if constexpr (is_held<Crew, A>) {
    return convert<ElementOf<A>>(small_determinant<fixed_extent<A, 0>>(columns_of(a)));
  } else {
    return convert<ElementOf<A>>(
        with_crew<A>(given, [&](const auto& crew) { return determinant(crew, columns_of(a)); }));
  }
}

}  // namespace viewkit::detail::solve

#undef VIEWKIT_REQUIRE_PIVOTS
