// serial::tridiagonal_solve and team::tridiagonal_solve.
#pragma once

#include <viewkit/detail/backend/in_kernel.hpp>
#include <viewkit/detail/lines/pivoted.hpp>
#include <viewkit/detail/lines/unpivoted.hpp>
#include <viewkit/detail/solve/in_kernel_operands.hpp>

#define VIEWKIT_ASSERT_LINE_TYPES(function, Lower, Diagonal, Upper, B)                         \
  VIEWKIT_ASSERT_BLAS_VIEW(function, "B", B);                                                  \
  static_assert(                                                                               \
      std::is_same_v<detail::ElementOf<Lower>, detail::ElementOf<Diagonal>> &&                 \
          std::is_same_v<detail::ElementOf<Upper>, detail::ElementOf<Diagonal>> &&             \
          (std::is_same_v<detail::ElementOf<Diagonal>, detail::ElementOf<B>> ||                \
           std::is_same_v<detail::ElementOf<Diagonal>, detail::RealOf<detail::ElementOf<B>>>), \
      function ": the coefficients must all have the element type of B, or all its real type")

namespace viewkit::detail::lines {

/// One thread solves a shorter line sooner than a team does.
inline constexpr Index least_shared_rows = 24;

/// Whether every row is diagonally dominant, at least one strictly, and no diagonal entry is near
/// overflow or underflow. Sets the coefficients that reach past the ends to zero.
template <class Crew, class T, class B>
KOKKOS_FORCEINLINE_FUNCTION bool needs_no_pivoting(const Crew& crew, const Line<T, B>& line) {
  using Real = RealOf<T>;
  enum Verdict { level, strict, refused };
  const auto n = static_cast<int>(line.size());
  const auto large = solve::by_precision<T>(0x1p60, 0x1p500);
  const auto judge = [&](int i, solve::ArgMax<float>& worst) {
    if (i == 0) line.lower[i] = T(0);
    if (i == n - 1) line.upper[i] = T(0);
    const Real own = modulus(line.diagonal[i]),
               others = modulus(line.lower[i]) + modulus(line.upper[i]);
    const bool is_moderate = solve::abs1_bits(1 / large) < solve::abs1_bits(own) &&
                             solve::abs1_bits(own) < solve::abs1_bits(large);
    worst.update(!is_moderate || solve::abs1_bits(others) > solve::abs1_bits(own) ? refused
                 : others < own                                                   ? strict
                                                                                  : level,
                 0);
  };
  return crew.template reduce<solve::ArgMax<float>>(n, judge).value == strict;
}

template <class Crew, class T, class B>
KOKKOS_FORCEINLINE_FUNCTION int solve_in_place([[maybe_unused]] const Crew& crew,
                                               const Vector<T>& lower, const Vector<T>& diagonal,
                                               const Vector<T>& upper, const Vector<B>& b) {
  Line<T, B> line{lower, diagonal, upper, b};
  const auto solve_serially = [&]() VIEWKIT_INLINED {
    return solve_pivoted<false>(line, [&](Index k, int e) VIEWKIT_INLINED -> T& {
      return e == 0 ? line.diagonal[k] : e == 1 ? line.upper[k] : line.lower[k];
    });
  };
  if constexpr (Crew::is_solo) {
    return solve_serially();
  } else {
    if (is_alone(crew)) return solve_serially();
    if constexpr (!is_strict<T>) {
      if (line.size() >= least_shared_rows && line.size() <= INT_MAX &&
          needs_no_pivoting(crew, line)) {
        const int status = cyclic_reduction(crew, line, RealOf<T>(0)) ? 0 : 1;
        solve::fill_nan_if_failed(crew, Matrix<B>{b.data, b.size, 1, b.stride, 0}, status);
        return status;
      }
    }
    return solve::run_and_broadcast(crew, solve_serially);
  }
}

template <class Member, class Lower, class Diagonal, class Upper, class Sides, class How>
KOKKOS_FORCEINLINE_FUNCTION int kernel_tridiagonal_solve(const Member& member, const Lower& lower,
                                                         const Diagonal& diagonal,
                                                         const Upper& upper, const Sides& b,
                                                         How how) {
  static_assert(is_view_of_rank<Lower, 1> && is_view_of_rank<Diagonal, 1> &&
                    is_view_of_rank<Upper, 1> && is_view_of_rank<Sides, 1>,
                VIEWKIT_IN_KERNEL("tridiagonal_solve") ": every operand must be a View of rank 1");
  static_assert(
      is_writable<Lower> && is_writable<Diagonal> && is_writable<Upper> && is_writable<Sides>,
      VIEWKIT_IN_KERNEL("tridiagonal_solve") ": no operand may be const");
  VIEWKIT_ASSERT_LINE_TYPES(VIEWKIT_IN_KERNEL("tridiagonal_solve"), Lower, Diagonal, Upper, Sides);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("tridiagonal_solve") ": lower must be as long as b",
                         lower, 0, b, 0);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("tridiagonal_solve") ": diagonal must be as long as b",
                         diagonal, 0, b, 0);
  VIEWKIT_REQUIRE_EXTENT(VIEWKIT_IN_KERNEL("tridiagonal_solve") ": upper must be as long as b",
                         upper, 0, b, 0);
  const auto work = [](const auto& own, const auto&... columns) VIEWKIT_INLINED {
    return solve_in_place(own, columns.transposed().row(0)...);
  };
  using solve::columns_of;
  return solve::in_arithmetic(how, member, work, columns_of(lower), columns_of(diagonal),
                              columns_of(upper), columns_of(b));
}

}  // namespace viewkit::detail::lines
