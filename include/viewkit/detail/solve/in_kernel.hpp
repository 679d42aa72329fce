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

/// An unrolled solve takes all columns of B together if its type says that they are few.
template <class B>
inline constexpr int columns_together =
    fixed_extent<B, 1> > 1 && fixed_extent<B, 1> <= most_side_in_registers ? fixed_extent<B, 1> : 1;

/// Calls small() on a single thread if the compiler knows that A has few rows, and else with_crew.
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

template <class Member, class A, class Pivots, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_lu(const Member& member, const A& a, const Pivots& pivots,
                                          How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("lu", A);
  VIEWKIT_ASSERT_INTS("lu", "pivots", Pivots);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("lu"), "pivots", Pivots);
  VIEWKIT_REQUIRE_SQUARE("lu", "A", a);
  VIEWKIT_REQUIRE_PIVOTS("lu", a, pivots);
  const auto rows = vector_of<int>(pivots);
  const auto work = [&](const auto& own, const auto& matrix) VIEWKIT_INLINED {
    return by_size<A>(
        own, matrix.rows, [&]() VIEWKIT_INLINED { return unrolled_lu(matrix, rows); },
        [=](const auto& crew) { return factor_lu(crew, matrix, rows); });
  };
  return in_arithmetic(how, member, work, columns_of(a));
}

template <class Member, class Lu, class Pivots, class B, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_lu_solve(const Member& member, const Lu& a,
                                                const Pivots& pivots, const B& b, How how) {
  VIEWKIT_ASSERT_MATRIX("lu_solve", "LU", ViewOf<Lu>);
  VIEWKIT_ASSERT_INTS("lu_solve", "pivots", Pivots);
  VIEWKIT_ASSERT_COLUMNS("lu_solve", "B", B, ViewOf<Lu>);
  VIEWKIT_REQUIRE_SQUARE("lu_solve", "LU", a);
  VIEWKIT_REQUIRE_PIVOTS("lu_solve", a, pivots);
  VIEWKIT_REQUIRE_ROWS("lu_solve", a, b);
  const auto factors = operand_of(a).matrix();
  const auto rows = vector_of<const int>(pivots);
  const bool is_transposed = operand_of(a).is_transposed,
             is_conjugated = operand_of(a).is_conjugated;
  const auto work = [&](const auto& own, const auto& matrix, const auto& columns) VIEWKIT_INLINED {
    return by_size<Lu>(
        own, matrix.rows,
        [&]() VIEWKIT_INLINED {
          return unrolled_lu_solve<columns_together<B>>(matrix, rows, columns, is_transposed,
                                                        is_conjugated);
        },
        [&](const auto& crew) VIEWKIT_INLINED {
          return lu_solve(crew, matrix, rows, columns, is_transposed, is_conjugated);
        });
  };
  return in_arithmetic(how, member, work, factors, right_sides(b, factors.rows));
}

template <class Member, class A, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_cholesky(const Member& member, const A& a, How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("cholesky", A);
  VIEWKIT_REQUIRE_SQUARE("cholesky", "A", a);
  const auto work = [&](const auto& own, const auto& matrix) VIEWKIT_INLINED {
    return by_size<A>(
        own, matrix.rows, [&]() VIEWKIT_INLINED { return unrolled_cholesky(matrix); },
        [=](const auto& crew) { return cholesky(crew, matrix); });
  };
  return in_arithmetic</*is_lower=*/true>(how, member, work, columns_of(a));
}

template <class Member, class L, class B, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_cholesky_solve(const Member& member, const L& l, const B& b,
                                                      How how) {
  VIEWKIT_ASSERT_MATRIX("cholesky_solve", "L", L);
  VIEWKIT_ASSERT_COLUMNS("cholesky_solve", "B", B, L);
  VIEWKIT_REQUIRE_SQUARE("cholesky_solve", "L", l);
  VIEWKIT_REQUIRE_ROWS("cholesky_solve", l, b);
  const auto factor = operand_of(l).matrix();
  const auto work = [&](const auto& own, const auto& matrix, const auto& columns) VIEWKIT_INLINED {
    return by_size<L>(
        own, matrix.rows,
        [&]() VIEWKIT_INLINED {
          return unrolled_cholesky_solve<columns_together<B>>(matrix, columns);
        },
        [=](const auto& crew) { return cholesky_solve(crew, matrix, columns); });
  };
  return in_arithmetic(how, member, work, factor, right_sides(b, factor.rows));
}

template <class Member, class A, class B, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_triangular_solve(const Member& member, const A& a,
                                                        const B& b, Triangle triangle,
                                                        Diagonal diagonal, How how) {
  VIEWKIT_ASSERT_MATRIX("triangular_solve", "A", ViewOf<A>);
  VIEWKIT_ASSERT_COLUMNS("triangular_solve", "B", B, ViewOf<A>);
  VIEWKIT_REQUIRE_SQUARE("triangular_solve", "A", a);
  VIEWKIT_REQUIRE_ROWS("triangular_solve", a, b);
  const auto operand = operand_of(a);
  const auto work = [&](const auto& own, const auto& matrix, const auto& columns) VIEWKIT_INLINED {
    return by_size<A>(
        own, matrix.rows,
        [&]() VIEWKIT_INLINED {
          return unrolled_triangular_solve<columns_together<B>>(matrix, columns, triangle, diagonal,
                                                                operand.is_conjugated);
        },
        [&](const auto& crew) VIEWKIT_INLINED {
          return triangular_solve(crew, matrix, columns, triangle, diagonal, operand.is_conjugated);
        });
  };
  return in_arithmetic(how, member, work, operand.matrix(), right_sides(b, operand.matrix().rows));
}

template <class Member, class A, class X, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_inverse(const Member& member, const A& a, const X& x,
                                               How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("inverse", A);
  VIEWKIT_REQUIRE_SQUARE("inverse", "A", a);
  VIEWKIT_REQUIRE_RESULT("inverse", "X", x, a, 0, 1, "the extents of A");
  const auto work = [&]([[maybe_unused]] const auto& own, const auto& matrix,
                        const auto& result) VIEWKIT_INLINED {
    if constexpr (fits_registers<Member, A>) {
      return small_inverse<fixed_extent<A, 0>>(matrix, result);
    } else {
      return with_crew<A>(own, [&](const auto& crew) { return inverse(crew, matrix, result); });
    }
  };
  return in_arithmetic(how, member, work, columns_of(a), columns_of(x));
}

template <class Member, class A, class How>
KOKKOS_FORCEINLINE_FUNCTION auto kernel_determinant(const Member& member, const A& a, How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("determinant", A);
  VIEWKIT_REQUIRE_SQUARE("determinant", "A", a);
  using T = KernelElementOf<A>;
  const auto work = [&]([[maybe_unused]] const auto& own, const auto& matrix) VIEWKIT_INLINED {
    if constexpr (fits_registers<Member, A>) {
      return bit_cast<T>(canonical(small_determinant<fixed_extent<A, 0>>(matrix)));
    } else {
      return bit_cast<T>(canonical(
          with_crew<A>(own, [&](const auto& crew) { return determinant(crew, matrix); })));
    }
  };
  return convert<ElementOf<A>>(in_arithmetic(how, member, work, columns_of(a)));
}

}  // namespace viewkit::detail::solve

#undef VIEWKIT_REQUIRE_PIVOTS
