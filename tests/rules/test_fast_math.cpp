// Compiled with the most careless floating-point flags; see fast_math.cmake. Wrapped<T> is not
// among the library's precompiled types, so its kernels are compiled here, under those flags.
#include <cstdint>
#include <cstring>
#include <limits>

#include <catch2/catch_template_test_macros.hpp>

#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mirror.hpp>

#ifndef __FAST_MATH__
#error "This test proves nothing without -ffast-math"
#endif

using viewkit::Tolerance;
using viewkit::detail::bit_cast;

template <class T>
struct Wrapped {
  T value;
};
template <class T>
struct viewkit::Members<Wrapped<T>> : viewkit::MemberList<&Wrapped<T>::value> {};

TEMPLATE_TEST_CASE("fast math changes no generated bit", "", float, double) {
  using T = TestType;
  static constexpr int count = 1 << 16;
  const auto check = [](const auto& generator) {
    const Kokkos::View<T*> careful("careful", count);
    const Kokkos::View<Wrapped<T>*> careless("careless", count);
    viewkit::fill(careful, generator);
    viewkit::fill(careless, generator);
    CHECK(std::memcmp(static_cast<const void*>(viewkit::to_host(careful).data()),
                      static_cast<const void*>(viewkit::to_host(careless).data()),
                      count * sizeof(T)) == 0);
    return viewkit::compare(careful, 0).mismatches;
  };
  constexpr double subnormal = std::numeric_limits<T>::min() / 1024.0;
  check(viewkit::uniform(-0.1, 7.3, 1));
  check(viewkit::normal(0.1, 3.7, 1));
  CHECK(check(viewkit::uniform(-subnormal, subnormal, 1)) > count / 2);
  CHECK(check(viewkit::normal(0, subnormal, 1)) > count / 2);
}

TEST_CASE("fast math hides no mismatch") {
  const auto matches = [](std::uint32_t actual, std::uint32_t expected,
                          const Tolerance& tolerance) {
    const Kokkos::View<Wrapped<float>*> view("view", 9);
    viewkit::fill(view, viewkit::constant(bit_cast<Wrapped<float>>(actual)));
    return viewkit::compare(view, bit_cast<Wrapped<float>>(expected), tolerance).ok();
  };
  constexpr std::uint32_t nan = 0x7FC00000;
  constexpr std::uint32_t infinity = 0x7F800000;
  constexpr std::uint32_t one = 0x3F800000;
  const Tolerance loose = Tolerance::relative(1e30, 1e30);
  CHECK_FALSE(matches(nan, one, loose));
  CHECK_FALSE(matches(one, nan, loose));
  CHECK_FALSE(matches(nan, nan, loose));
  CHECK(matches(nan, nan, loose.equal_nan()));
  CHECK_FALSE(matches(one, infinity, loose));
  CHECK(matches(infinity, infinity, loose));
  CHECK_FALSE(matches(1, 0, Tolerance::exact()));
}
