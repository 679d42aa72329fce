// Which accumulator serves an element type, and how elements become its terms.
#pragma once

#include <type_traits>

#include <viewkit/detail/core/any_number.hpp>
#include <viewkit/detail/core/environment.hpp>
#include <viewkit/detail/core/fail.hpp>
#include <viewkit/detail/kokkos/views.hpp>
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

/// Whether Xs and Ys have a dot.
template <class X, class Y>
inline constexpr bool have_dot =
    (std::is_same_v<X, Y> && is_summable<X>) || (is_floating<X> && is_floating<Y>);

/// The type in which Xs and Ys are multiplied for a sum that goes to an Out: the widest of the
/// three, and at least float if they differ. It is X or Y wherever one of them will do.
template <class X, class Y, class Out = X>
class Common {
  template <class T>
  static constexpr bool is_double = std::is_same_v<RealOf<T>, double> || is_long_double<RealOf<T>>;
  using Real = std::conditional_t<is_double<X> || is_double<Y> || is_double<Out>, double, float>;
  using Wide = std::conditional_t<is_complex<X> || is_complex<Y>, Kokkos::complex<Real>, Real>;
  static constexpr bool x_will_do = !is_floating<X> || widens_to<X, Wide> ||
                                    (std::is_same_v<X, Y> && std::is_same_v<Real, Computed<X>>);

 public:
  using type = std::conditional_t<x_will_do, X, std::conditional_t<widens_to<Y, Wide>, Y, Wide>>;
};

/// The same for the elements of Views.
template <class X, class Y, class Out = X>
using CommonOf = typename Common<ElementOf<X>, ElementOf<Y>, ElementOf<Out>>::type;

/// The type whose accumulator adds up Ts for an Out: T, or Out's if that is wider.
template <class T, class Out>
using SummedAs = KernelType<typename Common<T, T, Out>::type>;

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

/// X and Y as factors in a sum of Ts. A real number that meets a complex one stays real.
template <class T, class X>
using LeftFactor = std::conditional_t<is_complex<X>, T, RealOf<T>>;
template <class T, class X, class Y>
using RightFactor = std::conditional_t<is_complex<X> && !is_complex<Y>, RealOf<T>, T>;

/// The same for factors that may be narrower than T. Real times complex is two products.
template <class Sum, class T, class X, class Y>
KOKKOS_FORCEINLINE_FUNCTION auto mixed_term(const X& narrow_x, const Y& narrow_y) {
  const auto x = strictly_widened<LeftFactor<T, X>>(narrow_x);
  const auto y = strictly_widened<RightFactor<T, X, Y>>(narrow_y);
  if constexpr (std::is_same_v<decltype(x), decltype(y)>) {
    return product_term<Sum>(x, y);
  } else {
    using Part = typename Sum::Part;
    using Term = ComplexTerm<typename Part::Term, 1>;
    if constexpr (is_complex<X>) {
      return Term{{Part::product(x.real(), y)}, {-Part::product(x.imag(), y)}};
    } else {
      return Term{{Part::product(x, y.real())}, {Part::product(x, y.imag())}};
    }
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
  void join(const Total& other) {
    fast.join(other.fast);
    reproducible.join(other.reproducible);
  }
  template <class Out>
  Out value() const {
    const bool is_fast = summation == Summation::fast || !is_binned<T>;
    Out rounded = is_fast ? value_of<Out>(fast) : value_of<Out>(reproducible);
    pin(rounded);
    return rounded;
  }
};

}  // namespace viewkit::detail::reduce
