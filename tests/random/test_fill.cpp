#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <set>
#include <sstream>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/catch2.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/test_types.hpp>

#include "support/scattered_view.hpp"

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using viewkit::generate;
using viewkit::normal;
using viewkit::random_bits;
using viewkit::uniform;
using viewkit::detail::bit_cast;
using Half = Kokkos::Experimental::half_t;
template <class T>
using Values = std::vector<T>;

namespace {

constexpr int many = 1 << 18;

template <class View>
auto values_of(const View& view) {
  const auto host = viewkit::to_host(view);
  return Values<typename View::value_type>(host.data(), host.data() + host.size());
}

struct CountDifferentBits {
  int& count;

  template <class T>
  KOKKOS_FUNCTION void operator()(const T& a, const T& b) const {
    count += bit_cast<viewkit::detail::BitsOf<T>>(a) != bit_cast<viewkit::detail::BitsOf<T>>(b);
  }
};

/// Fills on the default execution space, and requires the host to generate the same bits.
template <class T, class Generator>
Values<T> filled(const Generator& generator, int count = many, std::int64_t offset = 0) {
  const Kokkos::View<T*> view("view", count);
  viewkit::fill(view, generator, offset);
  const Values<T> values = values_of(view);
  int differences = 0;
  for (int i = 0; i < count; ++i) {
    const T on_host = generate<T>(generator, offset + i);
    viewkit::detail::for_each_leaf(CountDifferentBits{differences}, values[i], on_host);
  }
  REQUIRE(differences == 0);
  return values;
}

template <class T>
std::uint64_t fingerprint(const Values<T>& values) {
  std::uint64_t hash = 0;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(values.data());
  for (std::size_t i = 0; i < values.size() * sizeof(T); ++i) {
    hash = (hash ^ bytes[i]) * 0x100000001B3;
  }
  return hash;
}

/// Allows five standard deviations.
template <class T, class Predicate>
void check_share(const Values<T>& values, double probability, const Predicate& predicate) {
  const double share = std::count_if(values.begin(), values.end(), predicate) / 1.0 / values.size();
  CHECK_THAT(share, WithinAbs(probability,
                              5 * std::sqrt(probability * (1 - probability) / values.size())));
}

}  // namespace

TEST_CASE("Philox gives the known answers of Random123") {
  using Words = Values<std::uint32_t>;
  CHECK(filled<std::uint32_t>(random_bits(0), 4) ==
        Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  std::uint32_t x[4] = {~0U, ~0U, ~0U, ~0U};
  viewkit::detail::philox(x, UINT64_MAX);
  CHECK(Words(x, x + 4) == Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
}

TEST_CASE("generated values never change") {
  CHECK(filled<float>(uniform(-1, 1, 1), 3) ==
        Values<float>{0x1.f3f388p-3F, 0x1.88e0ep-4F, -0x1.75eb8p-7F});
  CHECK(filled<double>(uniform(0.1, 7.3, 2), 2, 1LL << 40) ==
        Values<double>{0x1.7d86c5e7fcbacp+2, 0x1.abf50018e0636p+1});
  CHECK(filled<int>(uniform(-5, 100, 3), 5) == Values<int>{-5, 55, 52, 46, 98});

  const auto zeros = viewkit::with_signed_zeros(normal(0, 1, 4), 4);
  CHECK(fingerprint(filled<float>(uniform(-1e-3, 5, 4))) == 0x20c347c8d36e6298);
  CHECK(fingerprint(filled<Kokkos::complex<double>>(uniform(-1, 1, 4))) == 0x3b71f69f9b3862a5);
  CHECK(fingerprint(filled<int>(uniform(-2000000000, 1000000000, 4))) == 0x1b16ec645d89a567);
  CHECK(fingerprint(filled<std::int64_t>(uniform(INT64_MIN, 1LL << 62, 4))) == 0x3ece067271dc3666);
  CHECK(fingerprint(filled<__int128_t>(uniform(-1e30, 1e30, 4))) == 0x3d253db2cd27f7fc);
  CHECK(fingerprint(filled<float>(normal(0.1, 3.7, 4))) == 0x2d560a205110c1b1);
  CHECK(fingerprint(filled<double>(normal(0.1, 3.7, 4))) == 0xdea4bf7df8349094);
  CHECK(fingerprint(filled<float>(random_bits(4))) == 0x7d9aac31f9755786);
  CHECK(fingerprint(filled<std::uint32_t>(random_bits(4, {3, 30, 2}))) == 0xf6f874a0dc8afd8d);
  CHECK(fingerprint(filled<float>(viewkit::random_sign(4))) == 0x6a54cbe30de35000);
  CHECK(fingerprint(filled<float>(zeros)) == 0x6c0390610608f865);
  CHECK(fingerprint(values_of(viewkit::random_segments(1000000, 1000, 4))) == 0x7769ba12db374d91);
}

TEST_CASE("a value depends only on its position, and gaps are not written") {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const auto extents = ScatteredView<float>::random_extents(random);
    const std::int64_t offset = random() % 2 * (random() * 1000);
    CAPTURE(round, extents, offset);
    const ScatteredView<float> target(extents, random);
    viewkit::fill(target.view, uniform(1, 2, round), offset);

    const int size = static_cast<int>(target.view.size());
    REQUIRE_THAT(target.view, viewkit::Matches(filled<float>(uniform(1, 2, round), size, offset)));
    REQUIRE(viewkit::compare(target.storage, 0).mismatches == size);
  }
  const Kokkos::View<float> scalar("scalar");
  viewkit::fill(scalar, viewkit::iota(), 7);
  CHECK_THAT(scalar, viewkit::Matches(7));
}

TEMPLATE_TEST_CASE("long rows of a column-major matrix get the values of their positions", "",
                   float, double) {
  for (const int columns : {127, 128, 129, 258, 260}) {
    for (const int offset : {0, 3}) {
      const Kokkos::View<TestType**, Kokkos::LayoutLeft> view("view", 37, columns);
      viewkit::fill(view, uniform(1, 2, 5), offset);
      CHECK_THAT(view, viewkit::Matches(filled<TestType>(uniform(1, 2, 5), 37 * columns, offset)));
    }
  }
}

TEST_CASE("constant and iota") {
  using Complex = Kokkos::complex<double>;
  CHECK(filled<Complex>(viewkit::constant(2), 2) == Values<Complex>{{2, 0}, {2, 0}});
  CHECK(filled<Complex>(viewkit::constant(Complex(1, 2)), 1) == Values<Complex>{{1, 2}});
  CHECK(filled<Complex>(viewkit::iota(-1), 2) == Values<Complex>{{-1, 0}, {0, 0}});
  CHECK(filled<float>(viewkit::iota(0.5), 2, 1) == Values<float>{1.5, 2.5});
  CHECK(generate<std::int64_t>(viewkit::iota(INT64_MAX - 9), 8) == INT64_MAX - 1);
  CHECK(generate<Kokkos::pair<int, double>>(viewkit::constant(3), 0) == Kokkos::make_pair(3, 3.0));
}

TEMPLATE_TEST_CASE("uniform reals cover [low, high) evenly", "", float, double) {
  using T = TestType;
  using Limits = std::numeric_limits<T>;
  const T next = std::nextafter(T{1}, T{2});
  for (const auto& bounds : Values<std::pair<T, T>>{{0, 1},
                                                    {-3, -2},
                                                    {1, 1 + 4 * (next - 1)},
                                                    {Limits::lowest(), Limits::max()},
                                                    {-4 * Limits::min(), 4 * Limits::min()},
                                                    {0, 4 * Limits::denorm_min()}}) {
    const T low = bounds.first;
    const T high = bounds.second;
    CAPTURE(low, high);
    const auto values = filled<T>(uniform(low, high, 5), 1 << 16);
    check_share(values, 1, [&](T x) { return low <= x && x < high; });
    check_share(values, 0.25, [&](T x) { return x < low + (high / 4 - low / 4); });
  }
}

TEST_CASE("uniform integers have no bias and no overflow") {
  // Multiplying without rejection would give multiples of three half of the time.
  check_share(filled<int>(uniform(INT32_MIN, 1 << 30, 6)), 1.0 / 3,
              [](int x) { return (x + (1LL << 31)) % 3 == 0; });
  const auto whole_range = filled<std::int64_t>(uniform(INT64_MIN, INT64_MAX, 6));
  check_share(whole_range, 0.5, [](std::int64_t x) { return x < 0; });
  check_share(whole_range, 0.5, [](std::int64_t x) { return x % 2 == 0; });
  const __int128_t huge = __int128_t{1} << 100;
  check_share(filled<__int128_t>(uniform(-huge, 2 * huge, 6)), 1.0 / 3,
              [](__int128_t x) { return x < 0; });

  const auto few = filled<int>(uniform(-1.5, 2.5, 6), 100);
  CHECK(std::set(few.begin(), few.end()) == std::set{-1, 0, 1, 2});
  const auto bytes = filled<std::int8_t>(uniform(-128, 128, 6));
  CHECK(std::set(bytes.begin(), bytes.end()).size() == 256);
}

TEMPLATE_TEST_CASE("Views of several blocks get the values of their positions in any layout", "",
                   float, Kokkos::complex<double>, viewkit::detail::Float16) {
  std::mt19937 random(2);
  for (int round = 0; round < 40; ++round) {
    std::size_t extents[] = {1 + random() % 3, 1 + random() % 20, 100 + random() % 600};
    std::shuffle(extents, extents + 3, random);
    int order[] = {0, 1, 2};
    std::shuffle(order, order + 3, random);
    // The counter of Philox gets a second word on the way.
    const std::int64_t offset = (std::int64_t{sizeof(TestType) <= 4 ? 4 : 2} << 32) - random() % 99;
    CAPTURE(round, extents, order, offset);
    const Kokkos::View<TestType***, Kokkos::LayoutStride> view(
        "view", Kokkos::LayoutStride::order_dimensions(3, order, extents));
    const auto generator = normal(1, 2, round);
    viewkit::fill(view, generator, offset);

    const Kokkos::View<TestType***, Kokkos::LayoutRight> dense("dense", extents[0], extents[1],
                                                               extents[2]);
    viewkit::copy(dense, view);
    const int size = static_cast<int>(view.size());
    REQUIRE(fingerprint(values_of(dense)) ==
            fingerprint(filled<TestType>(generator, size, offset)));
  }
}

TEMPLATE_TEST_CASE("16-bit numbers have the host's bits at every scale", "",
                   viewkit::detail::Float16, viewkit::detail::BFloat16) {
  for (const double scale : {1e-39, 3e-7, 1e-4, 0.7, 2000.0}) {
    filled<TestType>(normal(scale / 3, scale, 8), 1 << 14);
    filled<TestType>(uniform(-scale, 5 * scale, 8), 1 << 14);
  }
}

TEMPLATE_TEST_CASE("normal follows the normal distribution", "", float, double) {
  const auto values = filled<TestType>(normal(10, 2, 7));
  for (const double z : {-3.5, -2.0, -0.5, 0.0, 0.1, 1.0, 3.0}) {
    check_share(values, std::erfc(-z / std::sqrt(2)) / 2, [&](double x) { return x < 10 + 2 * z; });
  }
  check_share(values, 0.5, [&](const TestType& x) {
    return (x < 10) == (values[(&x - values.data()) ^ 1] < 10);
  });
  CHECK(filled<TestType>(normal(-3, 0, 7), 2) == Values<TestType>{-3, -3});
}

TEMPLATE_TEST_CASE("fixed-point Box-Muller is accurate, for extreme bits too", "", std::uint32_t,
                   std::uint64_t) {
  using Word = TestType;
  constexpr int width = 8 * sizeof(Word);
  Values<Word> words{0, ~Word{0}};
  for (int i = 0; i < 200; ++i) words.push_back(generate<Word>(random_bits(8), i) >> i % width);
  for (const Word u : words) {
    long double worst = 0;
    const long double radius = std::sqrt(-2 * std::log(std::ldexp(1.0L * (u | 1), -width)));
    for (const Word v : words) {
      const auto pair = viewkit::detail::box_muller(u, v);
      const long double angle = std::ldexp(std::atan(1.0L) * static_cast<Word>(v << 3), -width);
      const auto [sine, cosine] = std::minmax(pair.magnitudes[0], pair.magnitudes[1]);
      worst =
          std::max({worst, std::abs(std::ldexp(1.0L * sine, 4 - width) - radius * std::sin(angle)),
                    std::abs(std::ldexp(1.0L * cosine, 4 - width) - radius * std::cos(angle))});
    }
    // The square of the radius is what is held to a fixed number of places.
    REQUIRE(worst * std::min(radius, 1.0L) < (width == 32 ? 2e-7 : 1e-14));
  }
}

TEST_CASE("random_bits, random_sign and with_signed_zeros") {
  check_share(filled<float>(random_bits(9)), 0, [](float x) { return std::isnan(x); });
  const auto ranged = filled<std::uint32_t>(random_bits(9, {4, 12}));
  CHECK(std::accumulate(ranged.begin(), ranged.end(), 0U, std::bit_or<>()) == 0xFF0);
  for (int reduction = -1; reduction <= 4; ++reduction) {
    check_share(filled<std::uint32_t>(random_bits(9, {0, 32, reduction}), 1 << 16),
                reduction < 0 ? 0 : 0.5 / (1 << reduction), [](auto x) { return x >> 31 != 0; });
  }

  const auto signs = filled<float>(viewkit::random_sign(9));
  check_share(signs, 0.5, [](float x) { return x == 1; });
  check_share(signs, 1, [](float x) { return std::abs(x) == 1; });

  const auto zeros = filled<float>(viewkit::with_signed_zeros(normal(9, 1, 9), 9));
  check_share(zeros, 1.0 / 256, [](float x) { return x == 0 && std::signbit(x); });
  check_share(zeros, 1.0 / 256, [](float x) { return x == 0 && !std::signbit(x); });
}

TEST_CASE("each member of an element has its own sequence") {
#ifdef KOKKOS_ENABLE_CUDA
  using Vector = uchar3;
#else
  using Vector = Kokkos::Array<unsigned char, 3>;
#endif
  using Element =
      Kokkos::pair<Kokkos::Array<float, 2>, Kokkos::pair<Half, Kokkos::pair<bool, Vector>>>;
  const auto values = filled<Element>(uniform(0, 2, 10), 1 << 14);
  CHECK(values[5].first[0] == generate<float>(uniform(0, 2, 10), 5));
  check_share(values, 0.25, [](const Element& x) { return x.first[0] < 1 && x.first[1] < 1; });
  check_share(values, 0.25,
              [](const Element& x) { return static_cast<float>(x.second.first) < 0.5; });
  check_share(values, 0.5, [](const Element& x) { return x.second.second.first; });
}

TEST_CASE("Views of Kokkos::Array, which older Kokkos stores in a way of its own") {
  using Array = Kokkos::Array<float, 3>;
  const Kokkos::View<Array**, Kokkos::LayoutRight> view("view", 5, 2);
  viewkit::fill(view, uniform(0, 1, 12));
  Values<Array> expected(10);
  for (int p = 0; p < 10; ++p) expected[p] = generate<Array>(uniform(0, 1, 12), p);
  CHECK(viewkit::to_host(view)(3, 1)[2] == expected[7][2]);
  CHECK_THAT(view, viewkit::Matches(expected));
}

TEST_CASE("arguments that do not suit the elements are refused before anything is written") {
  const Kokkos::View<float*> reals("reals", 3);
  const Kokkos::View<std::int8_t*> bytes("bytes", 3);
  const auto empty = ContainsSubstring("holds no value");
  const auto wide = ContainsSubstring("outside the element type's range");
  CHECK_THROWS_WITH(viewkit::fill(reals, uniform(1, 1, 0)),
                    "viewkit::fill: view \"reals\" (3): "
                    "uniform's [low, high) holds no value of the element type");
  CHECK_THROWS_WITH(viewkit::fill(reals, uniform(2, -2, 0)), empty);
  CHECK_THROWS_WITH(viewkit::fill(bytes, uniform(2, -2, 0)), empty);
  CHECK_THROWS_WITH(viewkit::fill(bytes, uniform(0.25, 0.75, 0)), empty);
  CHECK_THROWS_WITH(viewkit::fill(bytes, uniform(0, 129, 0)), wide);
  CHECK_THROWS_WITH(viewkit::fill(bytes, uniform(-129, 0, 0)), wide);
  CHECK_THROWS_WITH(viewkit::fill(reals, uniform(0, 1e39, 0)), wide);
  CHECK_THROWS_WITH(viewkit::fill(reals, uniform(0, NAN, 0)), wide);
  CHECK_THROWS_WITH(viewkit::fill(reals, normal(0, 1e38, 0)), wide);
  CHECK_THROWS_WITH(viewkit::fill(reals, normal(NAN, 1, 0)), wide);
  CHECK_THROWS_WITH(viewkit::fill(reals, normal(0, -1, 0)), ContainsSubstring("is negative"));
  CHECK_THROWS_WITH(viewkit::fill(reals, random_bits(0, {5, 4})), ContainsSubstring("end_bit"));
  CHECK_THROWS_WITH(viewkit::fill(reals, random_bits(0, {0, 4, -2})), ContainsSubstring("entropy"));
  CHECK_THROWS_WITH(viewkit::fill(reals, viewkit::iota(), -1), ContainsSubstring("offset"));
  CHECK_THAT(reals, viewkit::Matches(0));
}

TEST_CASE("random_segments rise from 0 to the item count") {
  for (const std::int64_t items : Values<std::int64_t>{0, 1, 100000, INT64_MAX}) {
    for (const std::size_t segments : {1, 2, 3, 4, 5000}) {
      CAPTURE(items, segments);
      const auto offsets = values_of(viewkit::random_segments(items, segments, segments));
      REQUIRE(offsets.size() == segments + 1);
      CHECK(offsets.front() == 0);
      CHECK(offsets.back() == items);
      CHECK(std::is_sorted(offsets.begin(), offsets.end()));
      if (segments >= 3) CHECK(std::adjacent_find(offsets.begin(), offsets.end()) != offsets.end());
    }
  }
  CHECK(values_of(viewkit::random_segments(0, 0, 1)) == Values<std::int64_t>{0});
  CHECK_THROWS_WITH(viewkit::random_segments(5, 0, 1), ContainsSubstring("5 items into 0"));
  CHECK_THROWS_AS(viewkit::random_segments(-1, 2, 1), viewkit::Error);
}

template <class T>
struct AddGenerated {
  KOKKOS_FUNCTION void operator()(int i, T& sum) const {
    sum += generate<T>(uniform(-99, 99, 11), i);
  }
};

TEMPLATE_TEST_CASE("the test types order, add, print and reduce", "", viewkit::test_types::Padded,
                   viewkit::test_types::NonTrivial, viewkit::test_types::Large<40>) {
  using T = TestType;
  using Limits = std::numeric_limits<T>;
  CHECK(T(2) + T(3) == T(5));
  CHECK(Limits::max() + T(1) == Limits::lowest());
  CHECK((Limits::lowest() < T(-1) && T(-1) <= T(0) && Limits::max() > T(0) && T(1) != T(0)));
  CHECK(Kokkos::reduction_identity<T>::min() == Limits::max());
  CHECK_THAT(Catch::Detail::stringify(T(-7)), ContainsSubstring("(-7, -7"));

  const auto values = filled<T>(uniform(-99, 99, 11), 1001);
  T sum{};
  Kokkos::parallel_reduce(1001, AddGenerated<T>(), Kokkos::Sum<T>(sum));
  CHECK(sum == std::accumulate(values.begin(), values.end(), T(0)));
}
