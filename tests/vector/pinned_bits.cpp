// Part of test_reproducible, so it is compiled and linked with fast-math. The pinned values come
// from exact rational arithmetic.
#include <cfenv>

#include <viewkit/axpby.hpp>
#include <viewkit/norm.hpp>

#include "support/arrays.hpp"

using namespace reduction_test;
using viewkit::Norm;
using viewkit::detail::bit_cast, viewkit::detail::BitsOf, viewkit::detail::FloatFormat;
using viewkit::detail::reduce::FloatBits;

namespace {

constexpr auto reproducible = viewkit::Summation::reproducible;

/// digits 2^exponent, subnormal too.
template <class T>
T number(std::int64_t digits, int exponent) {
  return FloatBits<T>::nearest(digits < 0, static_cast<std::uint64_t>(std::abs(digits)), exponent);
}

template <class T>
BitsOf<T> bits(T value) {
  return bit_cast<BitsOf<T>>(value);
}

template <class T>
BitsOf<T> scaled_bits(double value, int exponent) {
  const auto parts = FloatBits<double>::of(value);
  return bits(FloatBits<T>::nearest(false, parts.significand(), parts.exponent() + exponent));
}

template <class T>
struct Updates {
  T alpha, beta;
  Kokkos::View<T*> x, y;

  KOKKOS_FUNCTION void operator()(int) const {
    viewkit::serial::axpby(alpha, x, beta, y, viewkit::Arithmetic::reproducible);
  }
};

/// The bits of axpby, which must be the same in whole vectors, their rests and a kernel.
template <class T>
BitsOf<T> updated(T alpha, T x, T beta, T y) {
  const auto xs = upload(std::vector<T>(67, x));
  const auto ys = upload(std::vector<T>(67, y)), in_kernel = upload(std::vector<T>(67, y));
  viewkit::axpby(alpha, xs, beta, ys);
  Kokkos::parallel_for(1, Updates<T>{alpha, beta, xs, in_kernel});
  const std::vector<T> same(67, download(ys)[0]);
  CHECK(Array<T, 1>::same_bits(download(ys), same));
  CHECK(Array<T, 1>::same_bits(download(in_kernel), same));
  return bits(same[0]);
}

}  // namespace

TEMPLATE_TEST_CASE("reproducible norms have pinned bits at any scale", "", float, double) {
  using T = TestType;
  constexpr bool is_float = std::is_same_v<T, float>;
  const int exponent = GENERATE(0, is_float ? 80 : 370, is_float ? -141 : -430,
                                is_float ? -70 : -1040, is_float ? 60 : 980);
  const int rounding = GENERATE(FE_TONEAREST, FE_UPWARD);
  std::vector<T> values(10007);
  for (std::int64_t i = 0; i < 10007; ++i) {
    values[i] =
        number<T>(i * 2654435761 % (1 << 24) - (1 << 23), static_cast<int>(i % 17) - 8 + exponent);
  }
  const auto x = upload(values);
  const Kokkos::View<Kokkos::complex<T>*> z(reinterpret_cast<Kokkos::complex<T>*>(x.data()), 5003);
  const Kokkos::View<T*> out("out", 1);
  const auto check = [&](const auto& v, Norm kind, double expected) {
    CAPTURE(exponent, rounding, kind, expected);
    std::fesetround(rounding);
    const T found = viewkit::norm(v, kind, reproducible);
    viewkit::norm(v, viewkit::along(0), Kokkos::subview(out, 0), kind, reproducible);
    std::fesetround(FE_TONEAREST);
    CHECK(bits(found) == scaled_bits<T>(expected, exponent));
    CHECK(bits(download(out)[0]) == bits(found));
  };
  check(x, Norm::one, 0x1.25fa4474d4520p+40);
  check(x, Norm::two, 0x1.02a1e7b19697ep+35);
  check(x, Norm::max, 0x1.fde874p+30);
  check(z, Norm::two, 0x1.02a1e6817a10cp+35);
  if (exponent == -1040) return;  // Some moduli are subnormal doubles, and rounded as such.
  check(z, Norm::one, 0x1.ed38647417d58p+39);
  check(z, Norm::max, 0x1.093651f2cbf3ap+31);
}

TEMPLATE_TEST_CASE("axpby follows its formula", "", float, double) {
  using T = TestType;
  // The square of 1 + h is 1 + 2 h when rounded, and has h^2 more when fused.
  constexpr int shift = FloatFormat<T>::digits / 2 + 1;
  const T above_one = number<T>((1LL << shift) + 1, -shift);
  const auto fused = bits(number<T>((2LL << shift) + 1, -2 * shift));
  CHECK(updated<T>(above_one, above_one, -1, 1) == fused);
  CHECK(updated<T>(1, -1, above_one, above_one) == fused);
  CHECK(updated<T>(-1, 1, above_one, above_one) == bits(number<T>(2, -shift)));

  const T least = number<T>(1, FloatFormat<T>::min_exponent);
  CHECK(updated<T>(3, least, 2, least) == 5);
  CHECK(updated<T>(least, 7, 0, 1) == 7);

  const T infinity = FloatBits<T>::infinite(false);
  CHECK(updated<T>(2, infinity, -2, infinity) == bits(FloatBits<T>::nan()));
  CHECK(updated<T>(2, bit_cast<T>(~BitsOf<T>{0}), 0, 0) == bits(FloatBits<T>::nan()));
}
