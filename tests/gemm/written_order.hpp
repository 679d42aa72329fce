// Arithmetic::reproducible as docs/reproducibility.md words it, and the check against that.
#pragma once

#include <algorithm>

#include "stack.hpp"

namespace viewkit::test {

template <class Real>
using Complex = Kokkos::complex<Real>;

/// By way of memory, so that no compiler fuses a product with what follows.
template <class Real>
Real rounded(Real x) {
  const volatile Real kept = x;
  return kept;
}

template <class Real>
Real chain_step(Real sum, Real a, Real b) {
  return std::fma(a, b, sum);
}
template <class Real>
Complex<Real> chain_step(Complex<Real> sum, Complex<Real> a, Complex<Real> b) {
  return {std::fma(-a.imag(), b.imag(), std::fma(a.real(), b.real(), sum.real())),
          std::fma(a.imag(), b.real(), std::fma(a.real(), b.imag(), sum.imag()))};
}

template <class T, class A, class B>
T written_sum(Index k, const A& a, const B& b) {
  const Index chain_length = detail::is_complex<T> ? 256 : 512, group_length = 64 * chain_length;
  T sum = 0;
  for (Index g = 0; g < k; g += group_length) {
    T group = 0;
    for (Index c = g; c < std::min(k, g + group_length); c += chain_length) {
      T chain = 0;
      for (Index p = c; p < std::min(k, c + chain_length); ++p)
        chain = chain_step(chain, a(p), b(p));
      group += chain;
    }
    sum += group;
  }
  return sum;
}

template <class Real>
Real written_result(Real alpha, Real sum, Real beta, Real c) {
  const Real product = rounded(alpha * sum);
  const Real result = beta == 0 ? product : std::fma(beta, c, product);
  return std::isnan(result) ? std::numeric_limits<Real>::quiet_NaN() : result;
}
template <class Real>
Complex<Real> written_result(Complex<Real> alpha, Complex<Real> sum, Complex<Real> beta,
                             Complex<Real> c) {
  const auto part = [&](Real own_sum, Real other_sum, Real own_c, Real other_c) {
    Real x = alpha.imag() == 0 ? rounded(alpha.real() * own_sum)
                               : std::fma(alpha.real(), own_sum, rounded(alpha.imag() * other_sum));
    if (beta.imag() != 0) x = std::fma(beta.imag(), other_c, x);
    if (beta.imag() != 0 || beta.real() != 0) x = std::fma(beta.real(), own_c, x);
    return std::isnan(x) ? std::numeric_limits<Real>::quiet_NaN() : x;
  };
  return {part(sum.real(), -sum.imag(), c.real(), -c.imag()),
          part(sum.imag(), sum.real(), c.imag(), c.real())};
}

template <class T, class A, class B>
T written_entry(T alpha, Index k, const A& a, const B& b, T beta, T c) {
  const bool is_void = k == 0 || alpha == T(0);
  return written_result(is_void ? T(0) : alpha, is_void ? T(0) : written_sum<T>(k, a, b), beta, c);
}

template <class T>
bool same_bits(const T& x, const T& y) {
  return std::memcmp(static_cast<const void*>(&x), static_cast<const void*>(&y), sizeof x) == 0;
}

enum class Values {
  ordinary,
  tiny,     ///< Products are subnormal, or vanish to a zero of either sign.
  special,  ///< Zeros of both signs, and here and there an infinity or a NaN with a payload.
};

/// The same on every machine. `rarity` is about the number of terms in a sum.
template <class T, class Real = detail::RealOf<T>>
T drawn_value(std::mt19937& random, Values values, Index rarity) {
  using Limits = std::numeric_limits<Real>;
  const auto part = [&]() -> Real {
    const auto high = static_cast<std::int32_t>(random());
    const auto x = static_cast<Real>(std::ldexp(high, -31) + std::ldexp(random(), -63));
    if (values == Values::tiny)
      return std::ldexp(x, (Limits::min_exponent - Limits::digits) / 2 + 2 - rarity % 5);
    if (values == Values::ordinary) return std::ldexp(x, static_cast<int>(random() % 8));
    const Index pick = random() % (12 * rarity + 12);
    return pick < 2    ? x * Limits::infinity()
           : pick == 2 ? -detail::bit_cast<Real>(
                             detail::bit_cast<detail::BitsOf<Real>>(Limits::quiet_NaN()) + 5)
           : pick % 2 ? x * 0
                      : x;
  };
  T value(part());
  if constexpr (detail::is_complex<T>) value.imag(part());
  return value;
}

struct Sides {
  Index count, m, n, k;
};

/// `multiply(alpha, as, bs, beta, cs)` must give the bits of the written order.
template <class T, class Multiply>
void check_order(std::mt19937& random, const Sides& sides, Storage storage,
                 const Multiply& multiply, bool conjugates_a = false, bool conjugates_b = false) {
  const Index count = sides.count, m = sides.m, n = sides.n, k = sides.k;
  const auto flip = [&] { return storage != Storage::row_major && random() % 3 == 0; };
  const bool by_columns[] = {flip(), flip(), flip()};
  const auto values = static_cast<Values>(random() % 5 < 3 ? 0 : 1 + random() % 2);
  const T factors[] = {T(1), T(0), T(-0.7), drawn_value<T>(random, Values::ordinary, 1)};
  const T alpha = factors[random() % 16 == 0 ? 1 : (2 + random() % 3) % 4],
          beta = factors[random() % 4];
  CAPTURE(count, m, n, k, storage, by_columns, values, alpha, beta, conjugates_a, conjugates_b);

  TestStack<T> as(count, m, k, storage, by_columns[0]), bs(count, k, n, storage, by_columns[1]);
  TestStack<T> cs(count, m, n, storage, by_columns[2]);
  const auto value = [&](Index, Index) { return drawn_value<T>(random, values, k); };
  as.values.set(value);
  bs.values.set(value);
  if (beta != T(0)) cs.values.set(value);
  const TestStack<T> before = cs;

  multiply(alpha, as.view(), bs.view(), beta, cs.view());
  CHECK(cs.values.download());
  Index wrong = 0;
  const Index entries = count * m * n, step = entries * k / 200000 * 2 + 1;
  for (Index e = entries - 1; e >= 0; e -= step) {
    const Index number = e / (m * n), i = e / n % m, j = e % n;
    const auto a = [&](Index p) {
      return detail::conjugate_if(conjugates_a, as.matrix(number)(i, p));
    };
    const auto b = [&](Index p) {
      return detail::conjugate_if(conjugates_b, bs.matrix(number)(p, j));
    };
    wrong += !same_bits(cs.matrix(number)(i, j),
                        written_entry(alpha, k, a, b, beta, before.matrix(number)(i, j)));
  }
  CHECK(wrong == 0);
}

}  // namespace viewkit::test
