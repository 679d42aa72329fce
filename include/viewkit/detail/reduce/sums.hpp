// Which accumulator serves an element type, and how elements become its terms.
#pragma once

#include <type_traits>

#include <viewkit/detail/core/fail.hpp>
#include <viewkit/detail/kokkos/compat.hpp>
#include <viewkit/detail/reduce/binned_sum.hpp>
#include <viewkit/detail/reduce/fast_sums.hpp>
#include <viewkit/summation.hpp>

namespace viewkit::detail::reduce {

/// Whether its values fit those of the accumulators.
template <class T>
inline constexpr bool is_summable =
    (is_real<RealOf<T>> || is_half<RealOf<T>>) && !(is_integer<T> && sizeof(T) > 8);

/// What a sum of Ts is returned as.
template <class T>
using ResultOf =
    std::conditional_t<is_integer<T>,
                       std::conditional_t<is_signed_integer<T>, std::int64_t, std::uint64_t>,
                       std::conditional_t<is_half<T>, float, T>>;

/// Whether Out is of T's kind: integer, real or complex.
template <class Out, class T>
inline constexpr bool can_hold_sum =
    is_summable<Out> && is_complex<Out> == is_complex<T> && is_integer<Out> == is_integer<T>;

/// What one complex element or product adds to the two parts of a sum.
template <class Term, int count>
struct ComplexTerm {
  Term real[count];
  Term imaginary[count];
};

template <class PartSum>
struct ComplexSum {
  using Part = PartSum;

  Part real;
  Part imaginary;

  template <class Term, int each, int count>
  KOKKOS_FORCEINLINE_FUNCTION void add(const ComplexTerm<Term, each> (&terms)[count]) {
    Term reals[count * each];
    Term imaginaries[count * each];
    VIEWKIT_UNROLL
    for (int i = 0; i < count * each; ++i) {
      reals[i] = terms[i / each].real[i % each];
      imaginaries[i] = terms[i / each].imaginary[i % each];
    }
    real.add(reals);
    imaginary.add(imaginaries);
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(const ComplexSum& other) {
    real.join(other.real);
    imaginary.join(other.imaginary);
  }
};

template <class T, class Part>
using SumWithParts = std::conditional_t<is_complex<T>, ComplexSum<Part>, Part>;

template <class T>
using FastSumOf =
    std::conditional_t<is_integer<T>, IntegerSum,
                       SumWithParts<T, std::conditional_t<std::is_same_v<Computed<T>, float>,
                                                          FloatSum, CompensatedSum<Computed<T>>>>>;

/// Whether Ts have a reproducible sum of their own. Integers need none, and long double has none.
template <class T>
inline constexpr bool is_binned =
    std::is_same_v<Computed<T>, float> || std::is_same_v<Computed<T>, double>;

template <class T>
using ReproducibleSumOf =
    std::conditional_t<is_binned<T>, SumWithParts<T, BinnedSum>, FastSumOf<T>>;

/// Calls `work` with an empty accumulator of the type that T and `summation` ask for.
template <class T, class Work>
void with_sum(const char* function, Summation summation, const Work& work) {
  if (summation == Summation::fast) return work(FastSumOf<T>());
  if (!is_binned<T> && !is_integer<T>) {
    fail(function, "Summation::reproducible is not offered for long double");
  }
  work(ReproducibleSumOf<T>());
}

template <class Sum, class T>
KOKKOS_FORCEINLINE_FUNCTION auto element_term(const T& v) {
  if constexpr (is_complex<T>) {
    using Part = typename Sum::Part;
    return ComplexTerm<typename Part::Term, 1>{{Part::term(v.real())}, {Part::term(v.imag())}};
  } else {
    return Sum::term(static_cast<Computed<T>>(v));
  }
}

/// Conjugates x. The imaginary terms of a number with itself cancel exactly.
template <class Sum, class T>
KOKKOS_FORCEINLINE_FUNCTION auto product_term(const T& x, const T& y) {
  if constexpr (is_complex<T>) {
    using Part = typename Sum::Part;
    return ComplexTerm<typename Part::Term, 2>{
        {Part::product(x.real(), y.real()), Part::product(x.imag(), y.imag())},
        {Part::unfused_product(x.real(), y.imag()), -Part::unfused_product(x.imag(), y.real())}};
  } else {
    return Sum::product(static_cast<Computed<T>>(x), static_cast<Computed<T>>(y));
  }
}

template <class Sum, class T>
using ProductTerm = decltype(product_term<Sum>(std::declval<T>(), std::declval<T>()));

template <class Sum, class Term>
KOKKOS_FORCEINLINE_FUNCTION void add_one(Sum& sum, const Term& term) {
  const Term terms[] = {term};
  sum.add(terms);
}

template <class Out, class Sum>
KOKKOS_FORCEINLINE_FUNCTION Out value_of(const Sum& sum) {
  if constexpr (is_complex<Out>) {
    using Real = RealOf<Out>;
    return convert<Out>(KernelType<Out>(value_of<Real>(sum.real), value_of<Real>(sum.imaginary)));
  } else if constexpr (std::is_same_v<Sum, BinnedSum> && !is_binned<Out>) {
    return sum.template value<double>();
  } else {
    return static_cast<Out>(sum.template value<Computed<Out>>());
  }
}

/// A sum of Ts of either kind, not yet rounded.
template <class T>
struct Total {
  Summation summation = Summation::fast;
  FastSumOf<T> fast;
  ReproducibleSumOf<T> reproducible;

  template <class Sum>
  void set(const Sum& sum) {
    if constexpr (std::is_same_v<Sum, FastSumOf<T>>) {
      fast = sum;
    } else {
      reproducible = sum;
    }
  }
  bool has_options_of(const Total& other) const { return summation == other.summation; }
  void join(const Total& other) {
    fast.join(other.fast);
    reproducible.join(other.reproducible);
  }
  template <class Out>
  Out value() const {
    const bool is_fast = summation == Summation::fast || !is_binned<T>;
    return is_fast ? value_of<Out>(fast) : value_of<Out>(reproducible);
  }
};

}  // namespace viewkit::detail::reduce
