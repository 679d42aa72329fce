// The rule and results of minmax along axes, which needs no positions.
#pragma once

#include <limits>

#include <viewkit/detail/core/axes.hpp>
#include <viewkit/detail/reduce/extremes.hpp>
#include <viewkit/detail/reduce/host_sums.hpp>

namespace viewkit::detail::reduce {

template <class Number>
struct Interval {
  using Limits = std::numeric_limits<Number>;
  static constexpr Number highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr Number lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  static constexpr Number nan = Limits::quiet_NaN();

  Number min = highest;
  Number max = lowest;
  int has_nan = 0;

  KOKKOS_FORCEINLINE_FUNCTION void add(Number value) {
    join(is_nan(value) ? Interval{highest, lowest, 1} : Interval{value, value, 0});
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(const Interval& other) {
    min = lesser(min, other.min);
    max = greater(max, other.max);
    has_nan |= other.has_nan;
  }
};

template <class T>
struct IntervalRule {
  using Sum = Interval<Computed<T>>;
  using Element = T;
  static constexpr int operands = 1;
  static constexpr bool has_simd_rows = false;
  static constexpr bool has_binned_rows = false;

  KOKKOS_FORCEINLINE_FUNCTION static T padding(const T& element) { return element; }

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void add(Sum& sum, const T (&xs)[count], const T (&)[count]) const {
    VIEWKIT_UNROLL
    for (int k = 0; k < count; ++k) sum.add(static_cast<Computed<T>>(xs[k]));
  }
  void add_all(Sum& sum, const Matrix<const T>& x, const Matrix<const T>&) const {
    add_plainly(*this, sum, x, x);
  }
};

template <class T>
struct StoreInterval {
  using Number = Computed<T>;

  T* mins;
  T* maxs;  ///< At the displacement of y.
  bool propagates_nan;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Displacement& at,
                                              const Interval<Number>& found) const {
    const bool is_unordered = found.has_nan && (propagates_nan || found.max < found.min);
    mins[at.out] = static_cast<T>(is_unordered ? +Interval<Number>::nan : unsigned_zero(found.min));
    maxs[at.y] = static_cast<T>(is_unordered ? +Interval<Number>::nan : unsigned_zero(found.max));
  }

  /// Which of two equal zeros is found depends on the order.
  KOKKOS_FORCEINLINE_FUNCTION static Number unsigned_zero(Number value) {
    return value == 0 ? Number(0) : value;
  }
};

}  // namespace viewkit::detail::reduce
