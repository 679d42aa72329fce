// The check of a batch of products whose types differ.
#pragma once

#include <viewkit/detail/core/half.hpp>

#include "stack.hpp"

namespace viewkit::test {

// The library treats these as it does any other 16-bit type, and every backend has them.
using detail::BFloat16;
using detail::Float16;

struct MixedCase {
  Index count, m, n, k;
  bool conjugates_a = false;
  bool conjugates_b = false;
};

/// Drawn operands and factors, each in a storage of its own.
template <class A, class B, class C>
struct MixedProducts {
  using Factor = detail::AccumulatorOf<C>;

  MixedCase given;
  TestStack<A> as;
  TestStack<B> bs;
  TestStack<C> cs;
  Factor alpha;
  Factor beta;

  MixedProducts(std::mt19937& random, const MixedCase& sides)
      : given(sides),
        as(drawn<A>(random, sides.m, sides.k)),
        bs(drawn<B>(random, sides.k, sides.n)),
        cs(drawn<C>(random, sides.m, sides.n)),
        alpha(random() % 16 == 0 ? 0 : -1.5),
        beta(random() % 3 * 0.5) {
    if constexpr (detail::is_complex<C>) {
      if (random() % 3 == 0) alpha.imag(0.25);
      if (random() % 4 == 0) beta.imag(-2);
    }
    as.values.randomise(random);
    bs.values.randomise(random);
    if (beta != Factor(0)) cs.values.randomise(random);
  }

  /// `multiply(alpha, as, bs, beta, cs)` must add in Factor, round once, and write nothing but C.
  template <class Multiply>
  void check(const Multiply& multiply) {
    const auto [count, m, n, k, conjugates_a, conjugates_b] = given;
    const TestStack<C> before = cs;
    multiply(alpha, as.view(), bs.view(), beta, cs.view());
    const bool has_kept_gaps = cs.values.download();

    using Format = detail::FloatFormat<detail::RealOf<C>>;
    const long double eps = std::numeric_limits<detail::RealOf<Factor>>::epsilon();
    const auto conjugated = [](bool condition, const auto& x) {
      return
          [=](Index i, Index j) { return condition ? std::conj(widen(x(i, j))) : widen(x(i, j)); };
    };
    Index wrong = 0;
    for (Index e = count * m * n - 1; e >= 0; e -= count * m * n * k / 100000 * 2 + 1) {
      const Index number = e / (m * n), i = e / n % m, j = e % n;
      const ReferenceEntry sum =
          reference_entry(conjugated(given.conjugates_a, as.matrix(number)),
                          conjugated(given.conjugates_b, bs.matrix(number)), k, i, j);
      const Wide old = beta == Factor(0) ? 0 : widen(beta) * widen(before.matrix(number)(i, j));
      const Wide exact = widen(alpha) * sum.value + old;
      const long double bound = 6 * eps * (std::abs(widen(alpha)) * sum.scale + std::abs(old)) +
                                std::ldexp(std::abs(exact), -Format::digits) +
                                std::ldexp(0.5L, Format::min_exponent);
      wrong += !(std::abs(widen(cs.matrix(number)(i, j)) - exact) <= bound);
    }
    CAPTURE(given.count, given.m, given.n, given.k, alpha, beta);
    CHECK(has_kept_gaps);
    CHECK(wrong == 0);
  }

 private:
  template <class T>
  TestStack<T> drawn(std::mt19937& random, Index rows, Index columns) const {
    const auto storage = static_cast<Storage>(random() % 2 * (random() % storage_count));
    return {given.count, rows, columns, storage, random() % 2 == 0};
  }
};

/// Log-uniform, and every other time a multiple of 8, which tensor cores read in place.
inline Index drawn_side(std::mt19937& random, Index most) {
  const auto side = static_cast<Index>(std::pow(most + 1, std::ldexp(random(), -32)));
  return random() % 2 == 0 ? side : detail::round_up(side, 8);
}

template <class View>
auto first_of(const View& stack) {
  return Kokkos::subview(stack, 0, Kokkos::ALL, Kokkos::ALL);
}

}  // namespace viewkit::test
