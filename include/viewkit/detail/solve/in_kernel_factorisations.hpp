// The serial:: and team:: factorisations by reflections and rotations.
#pragma once

#include <viewkit/detail/solve/in_kernel_operands.hpp>
#include <viewkit/detail/solve/least_squares.hpp>
#include <viewkit/detail/solve/svd.hpp>

/// Axis d of x must be as long as the shorter side of a.
#define VIEWKIT_REQUIRE_SHORTER_SIDE(function, name, x, d, a)                                \
  static_assert(may_be_equal<fixed_extent<decltype(x), d>, fixed_shorter_side<decltype(a)>>, \
                VIEWKIT_IN_KERNEL(function) ": " name " for each of min(m, n)");             \
  VIEWKIT_CHECK(extent_of(x, d) == lesser(operand_of(a).extent(0), operand_of(a).extent(1)), \
                VIEWKIT_IN_KERNEL(function) ": " name " for each of min(m, n)")

#define VIEWKIT_REQUIRE_VALUES(function)                                  \
  VIEWKIT_ASSERT_RANK(VIEWKIT_IN_KERNEL(function), "values", Values, 1);  \
  VIEWKIT_ASSERT_REALS(VIEWKIT_IN_KERNEL(function), "values", Values, A); \
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL(function), "values", Values); \
  VIEWKIT_REQUIRE_SHORTER_SIDE(function, "values must have an element", values, 0, a)

#define VIEWKIT_REQUIRE_TAUS(function, A)                               \
  VIEWKIT_ASSERT_RANK(VIEWKIT_IN_KERNEL(function), "taus", Taus, 1);    \
  VIEWKIT_ASSERT_SCALARS(VIEWKIT_IN_KERNEL(function), "taus", Taus, A); \
  VIEWKIT_REQUIRE_SHORTER_SIDE(function, "taus must have an element", taus, 0, a)

/// U or V, with a row for each index along a's axis d.
#define VIEWKIT_REQUIRE_SINGULAR_VECTORS(name, x, View, d, side)                                 \
  VIEWKIT_ASSERT_RANK(VIEWKIT_IN_KERNEL("svd"), name, View, 2);                                  \
  VIEWKIT_ASSERT_COLUMNS("svd", name, View, A);                                                  \
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("svd") ": " name " must have " side " rows", a, d, x, \
                         0);                                                                     \
  VIEWKIT_REQUIRE_SHORTER_SIDE("svd", name " must have a column", x, 1, a)

namespace viewkit::detail::solve {

template <class A>
inline constexpr std::size_t fixed_shorter_side =
    fixed_extent<A, 0> < fixed_extent<A, 1> ? fixed_extent<A, 0> : fixed_extent<A, 1>;

/// Returns solve(crew, matrices...), in that arithmetic and with the crew that suits A.
template <class A, class How, class Member, class Solve, class... Matrices>
KOKKOS_FORCEINLINE_FUNCTION int run_in_kernel(How how, const Member& member, const Solve& solve,
                                              const Matrices&... operands) {
  const auto work = [&](const auto& own, const auto&... matrices) VIEWKIT_INLINED {
    return with_crew<A>(own, [&](const auto& crew) { return solve(crew, matrices...); });
  };
  return in_arithmetic(how, member, work, operands...);
}

template <class Member, class A, class B, class X, class How>
KOKKOS_INLINE_FUNCTION int kernel_least_squares(const Member& member, const A& a, const B& b,
                                                const X& x, double rcond, How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("least_squares", A);
  VIEWKIT_ASSERT_COLUMNS("least_squares", "B", B, A);
  VIEWKIT_ASSERT_COLUMNS("least_squares", "X", X, A);
  VIEWKIT_REQUIRE_ROWS("least_squares", a, b);
  VIEWKIT_REQUIRE_EXTENT(
      VIEWKIT_IN_KERNEL("least_squares") ": X must have a row for each column of A", a, 1, x, 0);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("least_squares") ": X must have as many columns as B", b,
                         1, x, 1);
  const auto solve = [&](const auto&... arguments)
                         VIEWKIT_INLINED { return least_squares(arguments..., rcond); };
  return run_in_kernel<A>(how, member, solve, columns_of(a), columns_of(b), columns_of(x));
}

template <class Member, class A, class X, class How>
KOKKOS_INLINE_FUNCTION int kernel_pseudo_inverse(const Member& member, const A& a, const X& x,
                                                 double rcond, How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("pseudo_inverse", A);
  VIEWKIT_REQUIRE_RESULT("pseudo_inverse", "X", x, a, 1, 0, "the extents of the transpose of A");
  const auto solve = [&](const auto&... arguments)
                         VIEWKIT_INLINED { return pseudo_inverse(arguments..., rcond); };
  return run_in_kernel<A>(how, member, solve, columns_of(a), columns_of(x));
}

template <class Member, class A, class Taus, class How>
KOKKOS_INLINE_FUNCTION void kernel_qr(const Member& member, const A& a, const Taus& taus, How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("qr", A);
  VIEWKIT_REQUIRE_TAUS("qr", A);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("qr"), "taus", Taus);
  const auto solve = [&](const auto&... arguments) VIEWKIT_INLINED { return qr(arguments...), 0; };
  run_in_kernel<A>(how, member, solve, columns_of(a), columns_of(taus));
}

template <class Member, class A, class Taus, class Order, class How>
KOKKOS_INLINE_FUNCTION void kernel_qr(const Member& member, const A& a, const Taus& taus,
                                      const Order& order, How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("qr", A);
  VIEWKIT_REQUIRE_TAUS("qr", A);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("qr"), "taus", Taus);
  VIEWKIT_ASSERT_INTS("qr", "order", Order);
  VIEWKIT_ASSERT_WRITABLE(VIEWKIT_IN_KERNEL("qr"), "order", Order);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("qr") ": order must have an element for each column", a,
                         1, order, 0);
  const auto solve = [&](const auto&... arguments)
                         VIEWKIT_INLINED { return pivoted_qr(arguments..., columns_of(order)), 0; };
  run_in_kernel<A>(how, member, solve, columns_of(a), columns_of(taus));
}

template <class Member, class Factors, class Taus, class B, class How>
KOKKOS_INLINE_FUNCTION void kernel_apply_q(const Member& member, const Factors& factors,
                                           const Taus& taus, const B& b, How how) {
  using A = ViewOf<Factors>;
  const auto operand = operand_of(factors);
  const A& a = operand.view;
  VIEWKIT_ASSERT_MATRIX("apply_q", "QR", A);
  VIEWKIT_REQUIRE_TAUS("apply_q", A);
  VIEWKIT_ASSERT_COLUMNS("apply_q", "B", B, A);
  VIEWKIT_REQUIRE_ROWS("apply_q", a, b);
  using Given = const KernelElementOf<A>;
  const auto solve = [&](const auto&... arguments) VIEWKIT_INLINED {
    return apply_q(arguments..., operand.is_transposed, operand.is_conjugated), 0;
  };
  run_in_kernel<A>(how, member, solve, columns_of(a).template as<Given>(),
                   columns_of(taus).template as<Given>(), columns_of(b));
}

/// Without vectors, Z is A.
template <bool has_vectors, class Member, class A, class Values, class Z, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_eigh(const Member& member, const A& a, const Values& values,
                                            const Z& z, How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("eigh", A);
  VIEWKIT_REQUIRE_SQUARE("eigh", "A", a);
  VIEWKIT_REQUIRE_VALUES("eigh");
  VIEWKIT_REQUIRE_RESULT("eigh", "vectors", z, a, 0, 1, "the extents of A");
  const auto work = [&]([[maybe_unused]] const auto& own, const auto& matrix, const auto& vectors,
                        const auto& found) VIEWKIT_INLINED {
    // The version in registers uses Jacobi rotations, whose bits differ from the reproducible ones.
    if constexpr (fits_registers<Member, A> && !is_strict<std::decay_t<decltype(*matrix.data)>>) {
      return small_eigh<fixed_extent<A, 0>>(matrix, vectors, found, has_vectors);
    } else {
      return with_crew<A>(own, [&](const auto& crew) {
        return eigh(crew, matrix, vectors, found, real_parts(matrix), has_vectors);
      });
    }
  };
  return in_arithmetic(how, member, work, columns_of(a), columns_of(z), columns_of(values));
}

/// A wide matrix is decomposed as its adjoint, for which U and V change places.
template <class A, class Member, class T, class Real, class How>
KOKKOS_FORCEINLINE_FUNCTION int decompose(const Member& member, const Matrix<T>& a,
                                          const Matrix<Real>& values, const Matrix<T>& u,
                                          const Matrix<T>& v, SvdResult result, How how) {
  const bool is_wide = a.rows < a.columns;
  auto tall = is_wide ? a.transposed() : a.copied();
  auto left = is_wide ? v.copied() : u.copied(), right = is_wide ? u.copied() : v.copied();
  if (result == SvdResult::values) left = tall.copied(), right = tall.block(0, 0, 0, tall.columns);
  const auto work = [&]([[maybe_unused]] const auto& own, const auto&... matrices) VIEWKIT_INLINED {
    if constexpr (fits_registers<Member, A>) {
      constexpr int n = fixed_shorter_side<A>, m = fixed_extent<A, 0> + fixed_extent<A, 1> - n;
      return small_svd<m, n>(matrices..., result, is_wide);
    } else {
      return with_crew<A>(
          own, [&](const auto& crew) { return svd(crew, matrices..., result, is_wide); });
    }
  };
  return in_arithmetic(how, member, work, tall, left, values, right);
}

template <class Member, class A, class Values, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_svd(const Member& member, const A& a, const Values& values,
                                           How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("svd", A);
  VIEWKIT_REQUIRE_VALUES("svd");
  return decompose<A>(member, columns_of(a), columns_of(values), columns_of(a), columns_of(a),
                      SvdResult::values, how);
}

template <class Member, class A, class Values, class U, class V, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_svd(const Member& member, const A& a, const Values& values,
                                           const U& u, const V& v, How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("svd", A);
  VIEWKIT_REQUIRE_VALUES("svd");
  VIEWKIT_REQUIRE_SINGULAR_VECTORS("U", u, U, 0, "m");
  VIEWKIT_REQUIRE_SINGULAR_VECTORS("V", v, V, 1, "n");
  return decompose<A>(member, columns_of(a), columns_of(values), columns_of(u), columns_of(v),
                      SvdResult::vectors, how);
}

template <class Member, class A, class Q, class P, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_polar(const Member& member, const A& a, const Q& q,
                                             const P& p, How how) {
  VIEWKIT_ASSERT_OVERWRITTEN("polar", A);
  VIEWKIT_REQUIRE_SQUARE("polar", "A", a);
  VIEWKIT_REQUIRE_RESULT("polar", "Q", q, a, 0, 1, "the extents of A");
  VIEWKIT_REQUIRE_RESULT("polar", "P", p, a, 0, 1, "the extents of A");
  auto matrix = columns_of(a);
  return decompose<A>(member, matrix, real_parts(matrix).block(0, 0, matrix.rows, 1), columns_of(p),
                      columns_of(q), SvdResult::polar, how);
}

}  // namespace viewkit::detail::solve

#undef VIEWKIT_REQUIRE_SHORTER_SIDE
#undef VIEWKIT_REQUIRE_VALUES
#undef VIEWKIT_REQUIRE_TAUS
#undef VIEWKIT_REQUIRE_SINGULAR_VECTORS
