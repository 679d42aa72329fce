// An entry of a C that has the Atomic memory trait.
#pragma once

#include <viewkit/detail/gemm/problem.hpp>
#include <viewkit/detail/kokkos/compat.hpp>

namespace viewkit::detail {

/// `T` is the View's own element type, so these are the operations that other code uses on it.
template <class T>
struct [[gnu::may_alias]] Atomic {
  T value;

  /// value = term + beta value, in one indivisible step.
  template <class Accumulator>
  KOKKOS_INLINE_FUNCTION void update(const Accumulator& beta, const Accumulator& term) {
    if (beta == Accumulator(0)) {
      Kokkos::atomic_exchange(&value, convert<T>(term));
    } else if (beta == Accumulator(1)) {
      Kokkos::atomic_add(&value, convert<T>(term));
    } else {
      T expected = convert<T>(Accumulator(0));
      for (bool is_done = false; !is_done;) {
        const auto wanted = Accumulator(term + scaled(beta, convert<Accumulator>(expected)));
        const T found = Kokkos::atomic_compare_exchange(&value, expected, convert<T>(wanted));
        is_done = is_same_value(found, expected);
        expected = found;
      }
    }
  }

 private:
  /// As the exchange sees it: by the bits, where all of them are the value's.
  template <class Number>
  KOKKOS_INLINE_FUNCTION static bool is_same_value(const Number& a, const Number& b) {
    if constexpr (is_complex<Number>) {
      return is_same_value(real_part(a), real_part(b)) &&
             is_same_value(imaginary_part(a), imaginary_part(b));
    } else if constexpr (is_float<Number>) {
      return bit_cast<BitsOf<Number>>(a) == bit_cast<BitsOf<Number>>(b);
    } else {
      return a == b || !(a == a || b == b);
    }
  }
};

}  // namespace viewkit::detail
