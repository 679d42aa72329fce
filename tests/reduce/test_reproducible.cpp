// This program is compiled and linked with fast-math, the worst that a user's flags can do, so it
// makes and compares its numbers as bits. The pinned values come from exact rational arithmetic.
#include <algorithm>
#include <cfenv>

#include <viewkit/detail/random/exact_number.hpp>
#include <viewkit/dot.hpp>

#include "reduction_data.hpp"

using namespace reduction_test;
using viewkit::detail::bit_cast;
using viewkit::detail::BitsOf;
using viewkit::detail::FloatFormat;

namespace {

constexpr auto reproducible = viewkit::Summation::reproducible;

template <class T>
std::uint64_t bits(const T& value) {
  return bit_cast<BitsOf<T>>(value);
}

template <class T>
T from_bits(std::uint64_t pattern) {
  return bit_cast<T>(static_cast<BitsOf<T>>(pattern));
}

/// The biased exponents from `first` up to, but not including, `first + count`.
struct Exponents {
  std::uint64_t first;
  std::uint64_t count;
};

std::uint64_t splitmix(std::uint64_t z) {
  z *= 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

template <class T>
std::vector<T> random_values(std::uint64_t count, std::uint64_t seed, const Exponents& exponents) {
  constexpr int fraction_bits = FloatFormat<T>::digits - 1;
  std::vector<T> values;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t a = splitmix(seed * 1000003 + 2 * i);
    const std::uint64_t field =
        exponents.first + splitmix(seed * 1000003 + 2 * i + 1) % exponents.count;
    values.push_back(from_bits<T>((a >> 63) * FloatFormat<T>::sign | field << fraction_bits |
                                  a % (std::uint64_t{1} << fraction_bits)));
  }
  return values;
}

template <class T>
struct AddProducts {
  Kokkos::View<const T*> x;
  Kokkos::View<const T*> y;

  KOKKOS_FUNCTION void operator()(Index i, viewkit::ReproducibleAccumulator<T>& sum) const {
    sum.add_product(x(i), y(i));
  }
};

template <class T>
struct AddElements {
  Kokkos::View<const T*> v;

  KOKKOS_FUNCTION void operator()(Index i, viewkit::ReproducibleAccumulator<T>& sum) const {
    sum += v(i);
  }
};

/// Checks every way to take a reproducible dot.
template <class T>
void check_dot(const std::vector<T>& x, const std::vector<T>& y, std::uint64_t expected) {
  const auto xs = upload(x);
  const auto ys = upload(y);
  const auto n = static_cast<Index>(x.size());
  CHECK(bits(viewkit::dot(xs, ys, reproducible)) == expected);

  const Kokkos::View<T*> out("out", 3);
  const Kokkos::LayoutStride repeated(3, 0, n, 1);
  viewkit::batched_dot(Strided<T**>(xs.data(), repeated), Strided<T**>(ys.data(), repeated), out,
                       reproducible);
  CHECK(bits(download(out)[2]) == expected);
  viewkit::segmented_dot(xs, ys, upload<Index>({0, 0, n, n}), out, reproducible);
  CHECK(bits(download(out)[1]) == expected);
  viewkit::dot(xs, ys, Kokkos::subview(out, 0), reproducible);
  CHECK(bits(download(out)[0]) == expected);

  viewkit::ReproducibleAccumulator<T> sum;
  Kokkos::parallel_reduce(n, AddProducts<T>{xs, ys}, viewkit::ReproducibleSum<T>(sum));
  CHECK(bits(sum.value()) == expected);
}

template <class T>
void check_sum(const std::vector<T>& values, std::uint64_t expected) {
  const auto v = upload(values);
  CHECK(bits(viewkit::sum(v, reproducible)) == expected);

  const Kokkos::View<viewkit::ReproducibleAccumulator<T>*> sums("sums", 1);
  Kokkos::parallel_reduce(
      v.size(), AddElements<T>{v},
      viewkit::ReproducibleSum<T, Exec::memory_space>(Kokkos::subview(sums, 0)));
  CHECK(bits(download(sums)[0].value()) == expected);
  check_dot(values, std::vector<T>(values.size(), 1), expected);
}

template <class T>
void check_sum_of_bits(const std::vector<std::uint64_t>& patterns, std::uint64_t expected) {
  CAPTURE(patterns);
  for (const std::size_t spacing : {1, 9001}) {
    std::vector<T> values(patterns.size() * spacing);
    for (std::size_t i = 0; i < patterns.size(); ++i)
      values[i * spacing] = from_bits<T>(patterns[i]);
    check_sum(values, expected);
    std::reverse(values.begin(), values.end());
    check_sum(values, expected);
  }
}

struct Pinned {
  Exponents x;
  Exponents y;
  std::uint64_t sum;
  std::uint64_t dot;
  std::uint64_t imaginary;  ///< Of the dot, with neighbours paired into complex numbers.
};

template <class T>
void check_pinned(const Pinned& pinned) {
  CAPTURE(pinned.x.first, pinned.y.first);
  constexpr Index n = 40000;
  auto x = random_values<T>(n, 1, pinned.x);
  auto y = random_values<T>(n, 2, pinned.y);

  std::vector<Kokkos::complex<T>> complex_x;
  std::vector<Kokkos::complex<T>> complex_y;
  for (Index i = 0; i < n; i += 2) {
    complex_x.emplace_back(x[i], x[i + 1]);
    complex_y.emplace_back(y[i], y[i + 1]);
  }
  const auto product = viewkit::dot(upload(complex_x), upload(complex_y), reproducible);
  CHECK(bits(product.real()) == pinned.dot);
  CHECK(bits(product.imag()) == pinned.imaginary);

  for (unsigned seed = 1; seed <= 4; ++seed) {
    check_sum(x, pinned.sum);
    check_dot(x, y, pinned.dot);
    std::shuffle(x.begin(), x.end(), std::minstd_rand(seed));
    std::shuffle(y.begin(), y.end(), std::minstd_rand(seed));
  }
  // In rising order the window moves as often as it can.
  std::sort(x.begin(), x.end(), [](T a, T b) {
    return viewkit::detail::magnitude_bits(a) < viewkit::detail::magnitude_bits(b);
  });
  check_sum(x, pinned.sum);
}

}  // namespace

TEST_CASE("doubles give the pinned bits in any order") {
  for (const Pinned& pinned : std::vector<Pinned>{
           {{1000, 40}, {1000, 40}, 0xc135b8f20d7ad14c, 0xc223310d2f0ba8e6, 0x4232d9ea9d59ce84},
           {{900, 250}, {1020, 6}, 0x47fb2b6873315e5d, 0x481554d0144cf4bb, 0x47eb7d9c982b55ca},
           {{2000, 34}, {1015, 6}, 0x7f7251e20e22718c, 0xff31272e2bdb9f8d, 0xff3192919ebcfa5e},
           {{0, 3}, {1020, 5}, 0x66d868182b62fb, 0x8066a919ba81f9fb, 0x78ceb4348f5a94},
           {{490, 30}, {490, 30}, 0x20be94a5ab12785d, 0x124aaeb28d4b7ec, 0x128a821c4cfad84},
           {{480, 12}, {480, 12}, 0x9f0462c7f17235c0, 0x8000000000003058, 0x5900},
       }) {
    check_pinned<double>(pinned);
  }
}

TEST_CASE("floats give the pinned bits in any order") {
  for (const Pinned& pinned : std::vector<Pinned>{
           {{110, 30}, {110, 30}, 0x4803610a, 0x4cf2f738, 0x4dbf26a4},
           {{40, 150}, {125, 4}, 0xe0fb9ec7, 0xdf103106, 0xe1a4a196},
           {{0, 3}, {126, 4}, 0x451d8bf, 0x346fa89, 0x850edd1a},
           {{44, 12}, {46, 12}, 0x9d1c74ff, 0x8000073d, 0x503},
       }) {
    check_pinned<float>(pinned);
  }
}

TEST_CASE("what survives heavy cancellation is pinned too") {
  auto values = random_values<double>(40000, 1, {900, 250});
  for (Index i = 0; i < 40000; ++i) {
    values.push_back(from_bits<double>(bits(values[i]) ^ FloatFormat<double>::sign));
  }
  check_sum(values, 0);
  for (const double small : random_values<double>(1000, 3, {1070, 20})) values.push_back(small);
  for (unsigned seed = 1; seed <= 4; ++seed) {
    check_sum(values, 0xc41483bd62660000);
    std::shuffle(values.begin(), values.end(), std::minstd_rand(seed));
  }
}

TEST_CASE("terms within 96 bits of the largest are summed exactly and rounded once") {
  // Every place on the grid of bins, at both ends of the exponent range and in the middle.
  for (const std::uint64_t start : {60, 1000, 1942}) {
    for (std::uint64_t first = start; first < start + 50; ++first) {
      CAPTURE(first);
      const auto values = random_values<double>(1 + splitmix(first) % 3000, first, {first, 44});
      viewkit::detail::Int128 exact = 0;
      for (const double value : values) {
        const auto parts = viewkit::detail::ExactNumber::of(value);
        const auto units = static_cast<viewkit::detail::Int128>(parts.magnitude
                                                                << (parts.exponent + 1075 - first));
        exact += parts.negative ? -units : units;
      }
      const std::uint64_t expected = bits(static_cast<double>(exact)) + ((first - 1075) << 52);
      CHECK(bits(viewkit::sum(upload(values), reproducible)) == expected);
      viewkit::ReproducibleAccumulator<double> sum;
      for (const double value : values) sum += value;
      CHECK(bits(sum.value()) == expected);
    }
  }
}

TEMPLATE_TEST_CASE("the ends of the range, infinities and NaN", "", float, double) {
  using Format = FloatFormat<TestType>;
  const auto check = check_sum_of_bits<TestType>;
  constexpr std::uint64_t minus = Format::sign;
  constexpr std::uint64_t infinity = Format::infinity;
  constexpr std::uint64_t largest = infinity - 1;
  constexpr std::uint64_t binade = std::uint64_t{1} << (Format::digits - 1);
  constexpr std::uint64_t nan = infinity | binade >> 1;
  const std::uint64_t one = bits(TestType(1));
  const std::uint64_t half_ulp = one - Format::digits * binade;

  check({}, 0);
  check({minus, minus}, 0);
  check({1, 1, minus | 5}, minus | 3);
  check({binade, minus | 1}, binade - 1);
  check({largest, largest, minus | largest}, largest);
  check({largest, largest}, infinity);
  check({one, half_ulp}, one);
  check({one + 1, half_ulp}, one + 2);
  check({one, half_ulp, half_ulp - 30 * binade}, one + 1);
  check({one, infinity, minus | largest}, infinity);
  check({largest, largest, minus | infinity}, minus | infinity);
  check({infinity, one, minus | infinity}, nan);
  check({one, minus | infinity | 1, infinity}, nan);

  const std::vector<TestType> infinite{from_bits<TestType>(infinity)};
  check_dot(infinite, {from_bits<TestType>(0)}, nan);
  check_dot(infinite, {from_bits<TestType>(minus | 1)}, minus | infinity);
}

TEST_CASE("subnormal floats survive their widening for a double result") {
  const Kokkos::View<double> result("result");
  const auto tiny = upload(std::vector<float>(40, from_bits<float>(3)));
  viewkit::dot(tiny, tiny, result, reproducible);
  double total = 0;
  Kokkos::deep_copy(total, result);
  CHECK(bits(total) == bits(360 * 0x1p-298));
}

TEST_CASE("the rounding mode changes nothing, and is left as it was") {
  const auto x = random_values<double>(1000, 1, {1000, 40});
  const auto y = random_values<double>(1000, 2, {1000, 40});
  const std::uint64_t expected = bits(viewkit::dot(upload(x), upload(y), reproducible));
  std::fesetround(FE_UPWARD);
  check_dot(x, y, expected);
  volatile double one = 1;
  volatile double tiny = 0x1p-80;
  volatile double rounded = one + tiny;
  std::fesetround(FE_TONEAREST);
  CHECK(bits(double{rounded}) == bits(1.0) + 1);
}
