// Compiled with the most careless floating-point flags; see tests.cmake. Wrapped<T> is not
// among the library's precompiled types, so its kernels are compiled here, under those flags.
#include <cstdint>
#include <cstring>
#include <limits>

#include <catch2/catch_template_test_macros.hpp>

#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/gemm.hpp>
#include <viewkit/kernel_solve.hpp>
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

TEST_CASE("fast math changes no bit of a reproducible product") {
  using Bits = Kokkos::View<std::uint32_t**>;
  const auto as_floats = [](const Bits& x) {
    return Kokkos::View<float**>(reinterpret_cast<float*>(x.data()), x.extent(0), x.extent(1));
  };
  constexpr std::uint32_t least = 1, one = 0x3F800000, nan = 0x7FC00000;
  const auto entry = [&](int k, std::uint32_t alpha, std::uint32_t term, std::uint32_t beta) {
    const Bits a("a", 9, k), b("b", k, 9), c("c", 9, 9);
    Kokkos::deep_copy(a, term);
    Kokkos::deep_copy(b, one);
    Kokkos::deep_copy(c, one);
    viewkit::gemm(bit_cast<float>(alpha), as_floats(a), as_floats(b), bit_cast<float>(beta),
                  as_floats(c), viewkit::Arithmetic::reproducible);
    return viewkit::to_host(c)(8, 8);
  };
  for (const int k : {3, 700, 40000}) {
    CHECK(entry(k, one, least, 0) == k * least);
    CHECK(entry(k, least, one, least) == (k + 1) * least);
    CHECK(entry(k, one, 0xFFFFFFFF, 0) == nan);
  }
}

/// Solves a x = b by least squares and as a triangle. Each View is 2 x 1 x 1.
template <class T>
struct SolveTwice {
  Kokkos::View<T***, Kokkos::LayoutRight> as, bs, xs;
  Kokkos::View<int*> outcomes;

  KOKKOS_FUNCTION void operator()(int) const {
    const auto at = [](const auto& stack, int i) {
      return Kokkos::subview(stack, i, Kokkos::ALL, Kokkos::ALL);
    };
    outcomes(0) = viewkit::serial::least_squares(at(as, 0), at(bs, 0), at(xs, 1));
    outcomes(1) = viewkit::serial::triangular_solve(at(as, 1), at(bs, 1), viewkit::Triangle::lower,
                                                    viewkit::Diagonal::stored);
  }
};

TEMPLATE_TEST_CASE("fast math does not undo the scaling in a solve", "", float,
                   Kokkos::complex<float>) {
  using Stack = Kokkos::View<TestType***, Kokkos::LayoutRight>;
  for (const float size : {1e-30F, 1e30F, 1e-40F}) {
    const SolveTwice<TestType> solve{Stack("as", 2, 1, 1), Stack("bs", 2, 1, 1),
                                     Stack("xs", 2, 1, 1), Kokkos::View<int*>("outcomes", 2)};
    Kokkos::deep_copy(solve.as, size);
    Kokkos::deep_copy(solve.bs, 2 * size);
    Kokkos::parallel_for(1, solve);
    CAPTURE(size);
    const auto outcomes = viewkit::to_host(solve.outcomes);
    if (size == 1e-40F) {  // This kernel takes it for zero, and must say so.
      CHECK((outcomes(0) == 0 && outcomes(1) == 1));
      continue;
    }
    CHECK((outcomes(0) == 1 && outcomes(1) == 0));
    const Tolerance tolerance = Tolerance::relative(1e-5);
    CHECK(viewkit::compare(Kokkos::subview(solve.xs, 1, 0, 0), 2, tolerance).ok());
    CHECK(viewkit::compare(Kokkos::subview(solve.bs, 1, 0, 0), 2, tolerance).ok());
  }
}

/// Of the matrix with the rows (2 size, size) and (size, 2 size), as an array and at a run-time
/// size.
struct Decompose {
  float size;
  Kokkos::View<float**, Kokkos::LayoutRight> room;
  Kokkos::View<float* [2]> found;
  Kokkos::View<int*> outcomes;

  KOKKOS_FUNCTION void operator()(int) const {
    namespace serial = viewkit::serial;
    const float given[2][2] = {{2 * size, size}, {size, 2 * size}};
    float a[2][2], x[2][2];
    const auto fresh = [&](auto& matrix) -> auto& { return serial::copy(matrix, given), matrix; };
    const auto row = [&](int i) { return Kokkos::subview(found, i, Kokkos::ALL); };
    outcomes(0) = serial::eigh(fresh(a), row(0));
    outcomes(1) = serial::eigh(fresh(room), row(1));
    outcomes(2) = serial::svd(fresh(a), row(2));
    outcomes(3) = serial::svd(fresh(room), row(3));
    outcomes(4) = serial::inverse(fresh(a), x);
    serial::copy(row(4), x[0]);
  }
};

TEST_CASE("fast math neither undoes the scaling of a decomposition nor hides a NaN") {
  Decompose kernel{0, decltype(Decompose::room)("room", 2, 2),
                   decltype(Decompose::found)("found", 5), Kokkos::View<int*>("outcomes", 5)};
  for (const float size : {1e-30F, 1.0F, 1e30F}) {
    CAPTURE(size);
    kernel.size = size;
    Kokkos::parallel_for(1, kernel);
    CHECK(viewkit::compare(kernel.outcomes, 0).ok());
    const auto found = viewkit::to_host(kernel.found);
    const float expected[5][2] = {{size, 3 * size},
                                  {size, 3 * size},
                                  {3 * size, size},
                                  {3 * size, size},
                                  {2 / (3 * size), -1 / (3 * size)}};
    for (int e = 0; e < 10; ++e)
      CHECK(std::abs(double{found(e / 2, e % 2)} / expected[e / 2][e % 2] - 1) < 1e-5);
  }
  kernel.size = bit_cast<float>(0x7FC00000U);
  Kokkos::parallel_for(1, kernel);
  CHECK(viewkit::compare(kernel.outcomes, 1).ok());
}
