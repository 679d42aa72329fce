// What every reduction along axes is given. Needs no Kokkos.
//
// A kernel also takes a rule, which says what is reduced, and results, which say where it goes:
//
//   Rule::Element, Rule::Sum          a Sum starts as the identity, and has join()
//   Rule::operands                    1 for x alone, 2 for x and y
//   Rule::padding(element)            what can follow `element` without changing the Sum
//   rule.add(sum, xs, ys)             arrays of a few elements
//   rule.add_all(sum, x, y)           matrices of many, on a CPU
//   Rule::has_simd_rows               whether its terms are those of cpu::RowTerms, in fast sums
//   Rule::has_binned_rows             the same in reproducible sums
//   results(displacement, sum)        stores one output
#pragma once

#include <viewkit/detail/core/axes.hpp>

namespace viewkit::detail::reduce {

/// Bit d stands for axis d.
using AxisSet = unsigned;

inline constexpr AxisSet all_axes = ~0U;

/// The dimensions of `shape` that are in `axes`.
inline Shape part_of(const Shape& shape, AxisSet axes) {
  Shape part;
  for (int d = 0; d < shape.rank; ++d) {
    if ((axes >> d & 1) == 0) continue;
    part.extents[part.rank] = shape.extents[d];
    part.strides[part.rank++] = shape.strides[d];
  }
  return part;
}

/// An output for each position of `kept`, of the terms at all positions of `reduced`.
struct Reduced {
  Axes kept;
  Axes reduced;

  /// `out` has the extents that remain of x and y.
  static Reduced of(const Shape& x, const Shape& y, AxisSet axes, const Shape& out) {
    return {Axes::of(part_of(x, ~axes), part_of(y, ~axes), out),
            Axes::of(part_of(x, axes), part_of(y, axes), {})};
  }

  /// Whether neighbours in memory belong to one output, and not to neighbouring ones.
  bool runs_along_memory() const {
    return kept.size() == 1 || (reduced.size() > 1 && reduced.at[0].pace() <= kept.at[0].pace());
  }
};

/// What a kernel may take for granted.
enum class AxesForm {
  any,
  matrix_vector,  ///< One axis is kept and one reduced, and all outputs have the same y.
};

/// X and Y are the rule's Element or, for products, narrower.
template <class X, class Y = X>
struct AxesProblem : Reduced {
  const X* x;
  const Y* y;  ///< Null for a rule with one operand.
};

template <class X, class Y = X>
AxesProblem<X, Y> axes_problem(const Strided<const X>& x, const Strided<const Y>& y, AxisSet axes,
                               const Shape& out) {
  return {Reduced::of(x.shape, y.shape, axes, out), x.data, y.data};
}

template <class T>
AxesProblem<T> axes_problem(const Strided<const T>& x, AxisSet axes, const Shape& out) {
  return axes_problem(x, {nullptr, {}}, axes, out);
}

}  // namespace viewkit::detail::reduce
