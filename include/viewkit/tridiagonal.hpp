// Tridiagonal systems along the lines of a field. Row i of a line reads
//
//     lower(i) x(i - 1) + diagonal(i) x(i) + upper(i) x(i + 1) = b(i).
//
// The coefficients have the element type of B, or its real type. A status is 0, or not 0 with NaN
// for a solution if that line is singular or a coefficient is not finite.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/along.hpp>
#include <viewkit/detail/lines/arguments.hpp>
#include <viewkit/detail/lines/dispatch.hpp>
#include <viewkit/detail/lines/in_kernel.hpp>
#include <viewkit/solve_options.hpp>

namespace viewkit {

/// Replaces each line of B along the axis by its solution. A coefficient has B's extents, or rank 1
/// if all lines share it. `status` has B's other extents. Does not block. Throws Error if B has no
/// such axis, if the extents disagree, or if an output overlaps another argument.
template <class Exec, class Lower, class Main, class Upper, class B, class Status,
          detail::IfExecutionSpace<Exec> = 0>
void tridiagonal_solve(const Exec& exec, const Lower& lower, const Main& diagonal,
                       const Upper& upper, const B& b, const Along& axis, const Status& status,
                       Ends ends = Ends::open, Arithmetic arithmetic = Arithmetic::native) {
  static_assert(
      detail::is_view_of_ranks<Lower, 1> && detail::is_view_of_ranks<Main, 1> &&
          detail::is_view_of_ranks<Upper, 1> && detail::is_view_of_ranks<B, 1>,
      "viewkit::tridiagonal_solve: the coefficients and B must be Views of rank 1 or more");
  VIEWKIT_ASSERT_LINE_TYPES("viewkit::tridiagonal_solve", Lower, Main, Upper, B);
  VIEWKIT_ASSERT_INT("viewkit::tridiagonal_solve", "status", Status);
  VIEWKIT_ASSERT_WRITABLE("viewkit::tridiagonal_solve", "B", B);
  VIEWKIT_ASSERT_WRITABLE("viewkit::tridiagonal_solve", "status", Status);
  VIEWKIT_ASSERT_REACHES("viewkit::tridiagonal_solve", "every View", Exec, Lower, Main, Upper, B,
                         Status);

  constexpr const char* function = "viewkit::tridiagonal_solve";
  const detail::Call call(exec, function, lower, diagonal, upper, b, status);
  const detail::lines::Field field(function, b, axis);
  const detail::Argument l("lower", lower);
  const detail::Argument d("diagonal", diagonal);
  const detail::Argument u("upper", upper);
  const detail::Argument s("status", status);
  const detail::lines::Lines lines{
      {field.lines(),
       {field.along_lines(field), field.along_lines(l), field.along_lines(d), field.along_lines(u)},
       field.for_each_line(s)},
      ends == Ends::periodic};
  detail::require_separate_output(function, field, l, d, u);
  detail::require_separate_output(function, s, field, l, d, u);
  detail::lines::solve_lines<Exec, detail::KernelElementOf<Main>, detail::KernelElementOf<B>>(
      exec, function, lines, arithmetic);
}

template <class Lower, class Main, class Upper, class B, class Status,
          detail::IfNotExecutionSpace<Lower> = 0>
void tridiagonal_solve(const Lower& lower, const Main& diagonal, const Upper& upper, const B& b,
                       const Along& axis, const Status& status, Ends ends = Ends::open,
                       Arithmetic arithmetic = Arithmetic::native) {
  viewkit::tridiagonal_solve(detail::default_instance<B>(), lower, diagonal, upper, b, axis, status,
                             ends, arithmetic);
}

VIEWKIT_EXPLAIN_MISSING_STATUS(tridiagonal_solve, 4)

namespace team {

/// Solves one line with open ends. Overwrites the coefficients, replaces b by the solution, and
/// returns the status. The team shares the work if the line is long and diagonally dominant.
template <class Member, class Lower, class Main, class Upper, class B,
          class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int tridiagonal_solve(const Member& member, Lower&& lower,
                                                  Main&& diagonal, Upper&& upper, B&& b,
                                                  How arithmetic = {}) {
  using detail::view_of;
  return detail::lines::kernel_tridiagonal_solve(member, view_of(lower), view_of(diagonal),
                                                 view_of(upper), view_of(b), arithmetic);
}

}  // namespace team

namespace serial {

/// The same on the calling thread alone.
template <class Lower, class Main, class Upper, class B, class How = detail::AlwaysNative>
KOKKOS_FORCEINLINE_FUNCTION int tridiagonal_solve(Lower&& lower, Main&& diagonal, Upper&& upper,
                                                  B&& b, How arithmetic = {}) {
  return team::tridiagonal_solve(detail::OneThread(), lower, diagonal, upper, b, arithmetic);
}

}  // namespace serial
}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
