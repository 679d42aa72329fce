// The accumulators of Summation::fast. Needs no Kokkos.
//
// Like BinnedSum, each has a Term, made by term() or a product, and add(), join() and value(). A
// short batch of terms is added in their own precision, and the batches in a higher one, so the
// error does not grow with their number.
#pragma once

#include <cstdint>

#include <viewkit/detail/backend/intrinsics.hpp>

namespace viewkit::detail::reduce {

template <class T>
struct PlainTerms {
  using Term = T;

  template <class Number>
  VIEWKIT_INLINE static Term term(Number value) {
    return static_cast<Term>(value);
  }
  template <class Number>
  VIEWKIT_INLINE static Term product(Number a, Number b) {
    return term(a) * term(b);
  }

  /// Cancels exactly against its own negative.
  template <class Number>
  VIEWKIT_INLINE static Term unfused_product(Number a, Number b) {
    return rounded_product(term(a), term(b));
  }

 protected:
  /// Pairwise.
  template <int count>
  VIEWKIT_INLINE static Term total_of(const Term* terms) {
    if constexpr (count == 1) {
      return terms[0];
    } else {
      return total_of<count / 2>(terms) + total_of<count - count / 2>(terms + count / 2);
    }
  }
};

/// Floats in a double, or integers modulo 2^64.
template <class T, class Total>
struct PlainSum : PlainTerms<T> {
  Total total = 0;

  template <int count>
  VIEWKIT_INLINE void add(const T (&terms)[count]) {
    total += PlainTerms<T>::template total_of<count>(terms);
  }
  VIEWKIT_INLINE void join(const PlainSum& other) { total += other.total; }
  VIEWKIT_INLINE void negate() { total = 0 - total; }  // A zero stays +0.

  template <class Out>
  VIEWKIT_INLINE Out value() const {
    return static_cast<Out>(total);
  }
};

using FloatSum = PlainSum<float, double>;
using IntegerSum = PlainSum<std::uint64_t, std::uint64_t>;

/// Adds `term` to `total`, and the rounding error of that to `error` (Knuth's two-sum).
template <class Real>
VIEWKIT_INLINE void add_compensated(Real& total, Real& error, Real term) {
  const Real sum = total + term;
  const Real taken = sum - total;
  error += (total - (sum - taken)) + (term - taken);
  total = sum;
}

/// For the types that have no wider one.
template <class Real>
struct CompensatedSum : PlainTerms<Real> {
  Real total = 0;
  Real error = 0;

  template <int count>
  VIEWKIT_INLINE void add(const Real (&terms)[count]) {
    add_compensated(total, error, PlainTerms<Real>::template total_of<count>(terms));
  }
  VIEWKIT_INLINE void join(const CompensatedSum& other) {
    error += other.error;
    add_compensated(total, error, other.total);
  }
  VIEWKIT_INLINE void negate() {
    total = 0 - total;
    error = 0 - error;
  }

  template <class Out>
  VIEWKIT_INLINE Out value() const {
    // The error is NaN once the total has been infinite.
    return static_cast<Out>(error == error ? total + error : total);
  }
};

}  // namespace viewkit::detail::reduce
