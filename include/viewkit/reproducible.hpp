// The accumulator behind Summation::reproducible, for a user's own parallel_reduce.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/kokkos/reducer.hpp>
#include <viewkit/detail/reduce/sums.hpp>

namespace viewkit {

/// A sum of floats, doubles or complex numbers of either, whose value does not depend on the order
/// or grouping of its terms. It starts at 0, and is plain data that works on every backend.
template <class T>
class ReproducibleAccumulator {
  static_assert(detail::reduce::is_binned<T> && !detail::is_half<T>,
                "viewkit::ReproducibleAccumulator: T must be float, double or complex of either");

 public:
  KOKKOS_FUNCTION ReproducibleAccumulator& operator+=(const T& term) {
    detail::reduce::add_one(sum_, detail::reduce::element_term<Sum>(detail::convert<Term>(term)));
    return *this;
  }

  /// Adds conj(x) y, exactly as dot does.
  KOKKOS_FUNCTION void add_product(const T& x, const T& y) {
    detail::reduce::add_one(sum_, detail::reduce::product_term<Sum>(detail::convert<Term>(x),
                                                                    detail::convert<Term>(y)));
  }

  /// Adds all the terms of `other`.
  KOKKOS_FUNCTION void join(const ReproducibleAccumulator& other) { sum_.join(other.sum_); }

  /// The sum, rounded once.
  KOKKOS_FUNCTION T value() const { return detail::reduce::value_of<T>(sum_); }

 private:
  using Term = detail::KernelType<T>;
  using Sum = detail::reduce::ReproducibleSumOf<T>;

  Sum sum_;
};

/// The Kokkos reducer for a ReproducibleAccumulator<T>, at top level or nested. Like Kokkos::Sum,
/// it is made from a variable, or from a rank-0 View in `Space`.
template <class T, class Space = Kokkos::HostSpace>
using ReproducibleSum = detail::Reducer<ReproducibleAccumulator<T>, Space>;

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
