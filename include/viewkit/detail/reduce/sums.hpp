// Which accumulator serves an element type, and how elements become its terms.
#pragma once

#include <type_traits>

#include <viewkit/detail/core/fail.hpp>
#include <viewkit/detail/kokkos/scalar.hpp>
#include <viewkit/detail/reduce/binned_sum.hpp>
#include <viewkit/detail/reduce/fast_sums.hpp>
#include <viewkit/summation.hpp>

namespace viewkit::detail::reduce {

/// Any 16-bit floating-point type: Kokkos's, CUDA's or the compiler's.
template <class T>
inline constexpr bool is_half = sizeof(T) == 2 && !std::is_integral_v<T> && !std::is_enum_v<T> &&
                                std::is_constructible_v<float, T>;

template <class T>
inline constexpr bool is_real_number =
    (std::is_arithmetic_v<T> && sizeof(T) <= 8) || std::is_same_v<T, long double> || is_half<T>;

template <class T>
inline constexpr bool is_summable = is_real_number<RealOf<T>>;

/// The real type in which arithmetic on a T is done.
template <class T>
using Computed = std::conditional_t<is_half<RealOf<T>>, float, RealOf<T>>;

/// What a sum of Ts is returned as.
template <class T>
using ResultOf =
    std::conditional_t<std::is_integral_v<T>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>,
                       std::conditional_t<is_half<T>, float, T>>;

/// Whether Out is of T's kind: integer, real or complex.
template <class Out, class T>
inline constexpr bool can_hold_sum = is_summable<Out> && is_complex<Out> == is_complex<T> &&
                                     std::is_integral_v<Out> == std::is_integral_v<T>;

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
    std::conditional_t<std::is_integral_v<T>, IntegerSum,
                       SumWithParts<T, std::conditional_t<std::is_same_v<Computed<T>, float>,
                                                          FloatSum, CompensatedSum<Computed<T>>>>>;

/// Whether Ts have a reproducible sum of their own. Integers need none, and long double has none.
template <class T>
inline constexpr bool is_binned =
    std::is_same_v<Computed<T>, float> || std::is_same_v<Computed<T>, double>;

template <class T>
using ReproducibleSumOf =
    std::conditional_t<is_binned<T>, SumWithParts<T, BinnedSum>, FastSumOf<T>>;

template <class T>
void require_offered(const char* function, Summation summation) {
  if (summation == Summation::fast || is_binned<T> || std::is_integral_v<T>) return;
  fail(function, "Summation::reproducible is not offered for long double");
}

/// Calls `work` with an empty accumulator of the type that T and `summation` ask for.
template <class T, class Work>
auto with_sum(const char* function, Summation summation, const Work& work) {
  require_offered<T>(function, summation);
  if (summation == Summation::fast) return work(FastSumOf<T>());
  return work(ReproducibleSumOf<T>());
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

/// Conjugates x.
template <class Sum, class T>
KOKKOS_FORCEINLINE_FUNCTION auto product_term(const T& x, const T& y) {
  if constexpr (is_complex<T>) {
    using Part = typename Sum::Part;
    return ComplexTerm<typename Part::Term, 2>{
        {Part::product(x.real(), y.real()), Part::product(x.imag(), y.imag())},
        {Part::product(x.real(), y.imag()), -Part::product(x.imag(), y.real())}};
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
    return Out(value_of<RealOf<Out>>(sum.real), value_of<RealOf<Out>>(sum.imaginary));
  } else if constexpr (std::is_same_v<Sum, BinnedSum> && !is_binned<Out>) {
    return sum.template value<double>();
  } else {
    return static_cast<Out>(sum.template value<Computed<Out>>());
  }
}

}  // namespace viewkit::detail::reduce
