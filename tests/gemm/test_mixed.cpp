// Products with 16-bit elements, and with operands that are narrower than C.
#include <cfenv>
#include <tuple>

#include <catch2/catch_template_test_macros.hpp>

#include <viewkit/apply_matrix.hpp>
#include <viewkit/batched_gemm.hpp>
#include <viewkit/compare.hpp>
#include <viewkit/convert.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/gemv.hpp>

#include "mixed.hpp"

namespace viewkit::test {
namespace {

using ComplexFloat = Kokkos::complex<float>;
using ComplexDouble = Kokkos::complex<double>;

template <class TypeA, class TypeB, class TypeC>
struct Mix {
  using A = TypeA;
  using B = TypeB;
  using C = TypeC;
  using Products = MixedProducts<A, B, C>;
};

using VectorMixes =
    std::tuple<Mix<Float16, Float16, Float16>, Mix<float, double, double>,
               Mix<float, ComplexDouble, ComplexDouble>, Mix<ComplexFloat, float, ComplexFloat>>;
using Mixes = decltype(std::tuple_cat(
    VectorMixes(), std::tuple<Mix<Float16, Float16, float>, Mix<BFloat16, BFloat16, BFloat16>,
                              Mix<BFloat16, Float16, float>, Mix<float, float, double>,
                              Mix<ComplexFloat, ComplexFloat, ComplexDouble>>()));

/// The same numbers, conjugated or not.
template <class View>
auto operand(const View& view, bool conjugates) {
  return detail::OperandView<View>{view, false, conjugates};
}

MixedCase drawn_case(std::mt19937& random, Index count, Index most) {
  return {count,
          drawn_side(random, most),
          drawn_side(random, most),
          random() % 20 == 0 ? 0 : drawn_side(random, 3 * most),
          random() % 3 == 0,
          random() % 3 == 0};
}

TEMPLATE_LIST_TEST_CASE("mixed products are added in the wider type", "[paths]", Mixes) {
  std::mt19937 random(1);
  const auto paths = gemm_paths<typename TestType::C>();
  for (int draw = 0; draw < 90; ++draw) {
    const GemmPath path = draw % 3 == 1 ? paths[draw / 3 % paths.size()] : GemmPath::automatic;
    const Index count = draw % 3 == 2 ? 1 + drawn_side(random, 20) : 1;
    const MixedCase given = drawn_case(random, count, count > 1 ? 50 : 200);
    CAPTURE(draw, name(path));
    typename TestType::Products(random, given)
        .check([&](auto alpha, const auto& as, const auto& bs, auto beta, const auto& cs) {
          if (count > 1)
            return batched_gemm(alpha, operand(as, given.conjugates_a),
                                operand(bs, given.conjugates_b), beta, cs);
          gemm(alpha, operand(first_of(as), given.conjugates_a),
               operand(first_of(bs), given.conjugates_b), beta, first_of(cs), path);
        });
  }
}

template <class T, class Source>
auto copy_as(const Source& source) {
  Kokkos::View<T***> result("copy", source.extent(0), source.extent(1), source.extent(2));
  convert(result, source);
  return result;
}

/// `multiply(alpha, as, bs, beta, cs)` must give what it does on widened copies, rounded to C.
template <class Types, class Multiply>
void check_widened_bits(std::mt19937& random, const MixedCase& given, const Multiply& multiply) {
  using Wide = typename Types::Products::Factor;
  const typename Types::Products p(random, given);
  const auto wide = copy_as<Wide>(p.cs.view());
  batched_gemm(p.alpha, operand(copy_as<Wide>(p.as.view()), given.conjugates_a),
               operand(copy_as<Wide>(p.bs.view()), given.conjugates_b), p.beta, wide,
               Arithmetic::reproducible);
  multiply(p.alpha, p.as.view(), p.bs.view(), p.beta, p.cs.view());
  CAPTURE(given.count, given.m, given.n, given.k);
  CHECK(compare(copy_as<Wide>(p.cs.view()), copy_as<Wide>(copy_as<typename Types::C>(wide)),
                Tolerance::exact())
            .ok());
}

TEMPLATE_LIST_TEST_CASE("a reproducible mixed product has the bits of the widened operands", "",
                        Mixes) {
  std::mt19937 random(2);
  for (int draw = 0; draw < 20; ++draw) {
    MixedCase given = drawn_case(random, 1 + draw % 3, 60);
    if (draw % 4 == 0) given.k += 700;
    check_widened_bits<TestType>(
        random, given, [&](auto alpha, const auto& as, const auto& bs, auto beta, const auto& cs) {
          batched_gemm(alpha, operand(as, given.conjugates_a), operand(bs, given.conjugates_b),
                       beta, cs, Arithmetic::reproducible);
        });
  }
}

TEMPLATE_LIST_TEST_CASE("gemv takes mixed types", "[paths]", VectorMixes) {
  std::mt19937 random(3);
  const auto column = [](const auto& stack) { return Kokkos::subview(stack, 0, Kokkos::ALL, 0); };
  for (int draw = 0; draw < 40; ++draw) {
    const MixedCase given{1, drawn_side(random, 400), 1, drawn_side(random, 1500), draw % 3 == 0};
    const auto with = [&](Arithmetic arithmetic) {
      return
          [&, arithmetic](auto alpha, const auto& as, const auto& xs, auto beta, const auto& ys) {
            const Kokkos::View<decltype(alpha)> held("alpha");
            Kokkos::deep_copy(held, alpha);
            gemv(held, operand(first_of(as), given.conjugates_a), column(xs), beta, column(ys),
                 arithmetic);
            Kokkos::fence();
          };
    };
    if (draw % 4 == 0) {
      check_widened_bits<TestType>(random, given, with(Arithmetic::reproducible));
    } else {
      typename TestType::Products(random, given).check(with(Arithmetic::native));
    }
  }
}

TEST_CASE("operands whose widened copies would not fit keep the reproducible order") {
  constexpr Index k = 17'000'001;
  const Kokkos::View<float**> a("a", 1, k);
  const Kokkos::View<double**> wide("wide", 1, k), c("c", 1, 1), expected("expected", 1, 1);
  fill(a, uniform(0.0, 1.0, 1));
  convert(wide, a);
  for (const auto& result : {c, expected}) fill(result, constant(1e6));
  gemm(0.3, a, transposed(a), 0.7, c, Arithmetic::reproducible);
  gemm(0.3, wide, transposed(wide), 0.7, expected, Arithmetic::reproducible);
  CHECK(compare(c, expected, Tolerance::exact()).ok());
}

TEST_CASE("a shared real matrix acts on complex numbers along any axis, and an atomic C adds up") {
  const Kokkos::View<float**> m("m", 5, 5);
  const Kokkos::View<ComplexDouble**> wide("wide", 5, 5);
  const Kokkos::View<ComplexDouble****> x("x", 7, 5, 5, 5), y("y", 7, 5, 5, 5),
      expected("expected", 7, 5, 5, 5);
  fill(m, uniform(-1.0, 1.0, 1));
  fill(x, uniform(-1.0, 1.0, 2));
  convert(wide, m);
  for (int axis = 1; axis < 4; ++axis) {
    apply_matrix(2, m, x, along(axis), 0, y);
    apply_matrix(2, wide, x, along(axis), 0, expected);
    CHECK(compare(y, expected, Tolerance::absolute(1e-14)).ok());
  }

  const Kokkos::View<double**> c("c", 5, 5);
  const Kokkos::View<double**, Kokkos::MemoryTraits<Kokkos::Atomic>> shared = c;
  fill(m, constant(1 + 0x1p-20));
  for (int round = 0; round < 2; ++round) gemm(1, m, m, 1, shared);
  CHECK(compare(c, 10 * (1 + 0x1p-19 + 0x1p-40), Tolerance::exact()).ok());
}

/// One entry of C, from the first terms of a row of A and of a column of B. The others are 0.
template <class Operand, class C>
float entry_of(std::vector<float> row, std::vector<float> column, Arithmetic arithmetic,
               float alpha = 1) {
  constexpr Index side = 72;
  TestMatrix<Operand> a(side, side), b(side, side);
  TestMatrix<C> c(side, side);
  row.resize(side);
  column.resize(side);
  a.set([&](Index i, Index p) { return i == 70 ? row[p] : 1; });
  b.set([&](Index p, Index j) { return j == 3 ? column[p] : 1; });
  gemm(alpha, a.view(), b.view(), 0, c.view(), arithmetic);
  c.download();
  CHECK(static_cast<float>(c(71, 4)) == static_cast<float>(C(alpha * side)));
  return static_cast<float>(c(70, 3));
}

TEST_CASE("16-bit products keep subnormals, infinities and NaN, and overflow only at the end",
          "[paths]") {
  for (const Arithmetic how : {Arithmetic::native, Arithmetic::reproducible}) {
    const auto half = [&](const std::vector<float>& row, const std::vector<float>& column,
                          float alpha = 1) {
      return entry_of<Float16, Float16>(row, column, how, alpha);
    };
    CHECK(half({65504, 15}, {1, 1}) == 65504);
    CHECK(half({65504, 16}, {1, 1}) == INFINITY);
    CHECK(half({-300}, {300}) == -INFINITY);
    CHECK(half({300}, {300}, 0.5) == 44992);
    CHECK(half({60000, 60000, 60000}, {1000, -1000, 1}) == 60000);
    CHECK(entry_of<Float16, float>({65504}, {65504}, how) == 65504.0F * 65504);

    CHECK(half({0x1p-24F}, {3}) == 0x3p-24F);
    CHECK(half({0x3p-24F}, {0.5}) == 0x2p-24F);
    CHECK(half({0x1p-24F}, {0.5}) == 0);
    CHECK(entry_of<Float16, float>({0x1p-24F}, {0x3p-24F}, how) == 0x3p-48F);
    CHECK(entry_of<BFloat16, float>({0x1p-130F}, {0x3p20F}, how) == 0x3p-110F);
    CHECK(entry_of<BFloat16, BFloat16>({0x1p-100F}, {0x3p-32F}, how) == 0x3p-132F);
    CHECK(entry_of<BFloat16, BFloat16>({0x1p100F}, {0x1p100F}, how) == INFINITY);

    CHECK(half({INFINITY, 1}, {-2, 1}) == -INFINITY);
    CHECK(std::isnan(half({INFINITY}, {0})));
    CHECK(std::isnan(half({INFINITY, INFINITY}, {1, -1})));
    CHECK(std::isnan(half({1}, {NAN})));
    CHECK(std::isnan(entry_of<BFloat16, BFloat16>({NAN}, {1}, how)));
  }
}

TEST_CASE("the caller's rounding mode changes no bit of a reproducible half") {
  TestMatrix<Float16> a(1, 1), c(1, 1);
  a.set([](Index, Index) { return 1; });
  c.set([](Index, Index) { return 1; });
  // In float the result rounds down onto a tie of half, and upwards it would pass that.
  std::fesetround(FE_UPWARD);
  gemm(0x1p-11F + 0x1p-30F, a.view(), a.view(), 1, c.view(), Arithmetic::reproducible);
  std::fesetround(FE_TONEAREST);
  c.download();
  CHECK(static_cast<float>(c(0, 0)) == 1);
}

TEST_CASE("a real matrix multiplies each part of a complex one alone") {
  for (int form = 0; form < 4; ++form) {
    TestMatrix<double> a(2, 1);
    TestMatrix<ComplexDouble> b(1, 2, form % 2 == 0 ? Storage::row_major : Storage::strided);
    TestMatrix<ComplexDouble> c(2, 2, form / 2 == 0 ? Storage::row_major : Storage::column_major);
    a.set([](Index, Index) { return 2; });
    b.set([](Index, Index) { return ComplexDouble(INFINITY, 3); });
    gemm(1, a.view(), b.view(), 0, c.view());
    c.download();
    CHECK(c(1, 0) == ComplexDouble(INFINITY, 6));
  }
}

TEST_CASE("a real matrix multiplies each part of a broadcast complex one alone") {
  const Kokkos::View<ComplexDouble*> z("z", 3);
  const Kokkos::View<double**> twos("twos", 5, 3);
  fill(z, constant(ComplexDouble(INFINITY, 1)));
  fill(twos, constant(2));
  for (const int step : {0, 1}) {
    const auto b = as_matrix<Kokkos::DefaultExecutionSpace::memory_space>(z.data(), 3, 4, step, 0);
    const Kokkos::View<ComplexDouble**> c("c", 5, 4), c_transposed("c_transposed", 4, 5);
    gemm(1, twos, b, 0, c);
    gemm(1, transposed(b), transposed(twos), 0, c_transposed);
    CHECK(compare(c, ComplexDouble(INFINITY, 6)).ok());
    CHECK(compare(c_transposed, ComplexDouble(INFINITY, 6)).ok());
  }
}

TEST_CASE("the error of a half product counts a subnormal operand as the least normal number",
          "[paths]") {
  constexpr Index side = 256;
  std::mt19937 random(4);
  for (const Index k : {1, 2, 3, 8, 16, 40}) {
    for (const int most : {-14, -8, 2, 15}) {
      TestMatrix<Float16> a(side, k), b(k, side);
      TestMatrix<float> c(side, side);
      const auto draw = [&](Index, Index) {
        const float fraction = static_cast<float>(static_cast<int>(random() % 4095) - 2047) / 2048;
        return std::ldexp(fraction, most - static_cast<int>(random() % (most + 27)));
      };
      a.set(draw);
      b.set(draw);
      gemm(1, a.view(), b.view(), 0, c.view());
      c.download();
      const auto size = [](double x) { return x == 0 ? 0 : std::max(std::abs(x), 0x1p-14); };
      double worst = 0;
      for (Index e = 0; e < side * side; ++e) {
        double exact = 0, scale = 0;
        for (Index p = 0; p < k; ++p) {
          const double x = static_cast<float>(a(e / side, p)),
                       y = static_cast<float>(b(p, e % side));
          exact += x * y;
          scale += size(x) * size(y);
        }
        const double error = std::abs(c(e / side, e % side) - exact);
        if (error != 0) worst = std::max(worst, error / (0x1p-23 * scale));
      }
      CAPTURE(k, most);
      CHECK(worst <= k);
    }
  }
}

TEMPLATE_TEST_CASE("a Half has the value of its bits, and is the nearest even one", "", Float16,
                   BFloat16) {
  using Format = detail::FloatFormat<TestType>;
  constexpr int fraction = Format::digits - 1;
  const auto value_of = [](int bits) {
    const int field = bits >> fraction, hidden = field > 0 ? 1 << fraction : 0;
    return std::ldexp(bits % (1 << fraction) + hidden,
                      std::max(field - 1, 0) + Format::min_exponent);
  };
  int wrong = 0;
  for (int bits = 0; bits < Format::infinity; ++bits) {
    const auto value = static_cast<float>(value_of(bits));
    const auto tie = static_cast<float>((value_of(bits) + value_of(bits + 1)) / 2);
    wrong +=
        static_cast<float>(detail::bit_cast<TestType>(static_cast<std::uint16_t>(bits))) != value;
    wrong += TestType(-value).bits != (bits | Format::sign);
    wrong += TestType(tie).bits != bits + bits % 2;
    wrong += TestType(std::nextafter(tie, 0.0F)).bits != bits;
    wrong += TestType(std::nextafter(tie, INFINITY)).bits != bits + 1;
  }
  CHECK(wrong == 0);
  CHECK(static_cast<float>(TestType(-INFINITY)) == -INFINITY);
  CHECK(std::isnan(static_cast<float>(TestType(detail::bit_cast<float>(0x7f800001)))));
}

template <class Narrow>
void check_own_type() {
  const Kokkos::View<Narrow**> a("a", 3, 4096), c("c", 3, 3);
  const Kokkos::View<float**> wide("wide", 3, 3);
  fill(a, constant(1.5));
  gemm(1, a, transposed(a), 0, c);
  gemm(1, a, transposed(a), 0, wide);
  CHECK(compare(c, 9216).ok());
  CHECK(compare(wide, 9216).ok());
  const Kokkos::View<float**> floats("floats", 3, 4096);
  convert(floats, a);
  CHECK(compare(floats, 1.5).ok());
  fill(floats, constant(3));
  convert(a, floats);
  CHECK(compare(a, 3).ok());
  CHECK(has_gemm_path<Narrow>(GemmPath::tuned) == has_gemm_path<float>(GemmPath::tuned));
}

TEST_CASE("the 16-bit types of Kokkos and of the compiler are added in float") {
  check_own_type<Kokkos::Experimental::half_t>();
#if defined(__FLT16_MANT_DIG__) && defined(__x86_64__) && !defined(VIEWKIT_HAS_GPU)
  check_own_type<_Float16>();
#endif
#ifdef KOKKOS_BHALF_T_IS_FLOAT
  check_own_type<Kokkos::Experimental::bhalf_t>();
#else
  SKIP("bhalf_t, which this Kokkos lacks");
#endif
}

}  // namespace
}  // namespace viewkit::test
