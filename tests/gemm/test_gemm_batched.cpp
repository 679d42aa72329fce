// batched_gemm, and the products that run inside a kernel.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/batched_gemm.hpp>
#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/kernel_gemm.hpp>

#include "stack.hpp"

namespace viewkit::test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using ComplexFloat = Kokkos::complex<float>;
using ComplexDouble = Kokkos::complex<double>;

TEMPLATE_TEST_CASE("batched_gemm agrees with the reference", "", float, double, ComplexFloat,
                   ComplexDouble, int) {
  std::mt19937 random(1);
  const auto multiply = [](const auto&... arguments) { batched_gemm(arguments...); };
  const Index shapes[][4] = {{70, 1, 1, 1},     {68, 4, 4, 4},  {33, 8, 8, 8},   {36, 16, 16, 16},
                             {12, 32, 32, 32},  {31, 3, 5, 7},  {20, 9, 27, 6},  {3, 32, 48, 16},
                             {136, 12, 10, 21}, {65, 9, 4, 2},  {5, 17, 33, 15}, {0, 4, 4, 4},
                             {4, 3, 3, 0},      {260, 8, 8, 8}, {132, 5, 7, 9},  {8, 16, 32, 48},
                             {3, 64, 96, 64}};
  for (const auto& [count, m, n, k] : shapes) {
    for (int storage = 0; storage < storage_count; ++storage)
      check_batch<TestType>(random, count, m, n, k, static_cast<Storage>(storage), multiply);
  }
  const Index large = detail::runs_on_host<Exec> ? 170 : 390;  // These may go to gemm one by one.
  check_batch<TestType>(random, 2, large, large, large, Storage::padded_rows, multiply);
}

TEMPLATE_TEST_CASE("batched_gemm is exact on drawn shapes", "[paths]", float, double, ComplexFloat,
                   ComplexDouble) {
  std::mt19937 random(4);
  const auto side = [&](double most) {
    return static_cast<Index>(std::pow(most + 1, std::uniform_real_distribution<>()(random)));
  };
  for (int draw = 0; draw < 90; ++draw) {
    const Index m = side(70), n = side(140), k = side(draw % 10 == 0 ? 600 : 63);
    check_batch<TestType>(random, 1 + side(2 + 1e5 / (m * n * k + 50)), m, n, k,
                          static_cast<Storage>(draw % storage_count),
                          [](const auto&... arguments) { batched_gemm(arguments...); });
  }
}

TEMPLATE_TEST_CASE("thin batches that outgrow a CPU's cache are exact", "[paths]", float, double,
                   ComplexFloat, ComplexDouble) {
  std::mt19937 random(5);
  const Index shapes[][4] = {{250, 1, 59, 13}, {45, 4, 37, 93}, {250, 3, 2, 130}};
  for (const auto& [count, m, n, k] : shapes) {
    for (int draw = 0; draw < 8; ++draw) {  // Each draws which matrices are column-major.
      check_batch<TestType>(random, count, m, n, k, Storage::padded_rows,
                            [](const auto&... arguments) { batched_gemm(arguments...); });
    }
  }
}

TEMPLATE_TEST_CASE("interleaved matrices of several cache blocks are exact", "[paths]", float,
                   double) {
  std::mt19937 random(8);
  const Index shapes[][4] = {{150, 44, 12, 61}, {70, 130, 11, 29}, {19, 9, 170, 20},
                             {67, 47, 1, 106},  {5, 2, 420, 13},   {130, 82, 24, 1},
                             {9, 90, 100, 15},  {3, 200, 190, 9},  {17, 5, 6, 700}};
  for (const auto& [count, m, n, k] : shapes) {
    CAPTURE(count, m, n, k);
    check_batch<TestType>(random, count, m, n, k, Storage::column_major,
                          [](const auto&... arguments) { batched_gemm(arguments...); });
  }
}

TEST_CASE("a reproducible batch has the same bits whether or not it is interleaved", "[paths]") {
  for (const Index k : {9, 100, 512, 513}) {
    for (const Index n : {2, 21}) {
      CAPTURE(n, k);
      const auto product = [&](auto layout) {
        const Kokkos::View<float***, decltype(layout)> as("as", 70, 45, k), bs("bs", 70, k, n);
        Kokkos::View<float***, decltype(layout)> cs("cs", 70, 45, n);
        fill(as, uniform(-1.0, 1.0, 1));
        fill(bs, uniform(-1.0, 1.0, 2));
        fill(cs, uniform(-1.0, 1.0, 3));
        batched_gemm(0.3f, as, bs, 0.7f, cs, Arithmetic::reproducible);
        return cs;
      };
      CHECK(
          compare(product(Kokkos::LayoutLeft()), product(Kokkos::LayoutRight()), Tolerance::exact())
              .ok());
    }
  }
}

TEMPLATE_TEST_CASE_SIG("interleaved products go to the lanes of a warp of any width", "",
                       ((int warp_size), warp_size), 32, 64) {
  const auto multiply = [](const auto&... arguments) {
    detail::run_small_products(Exec(), "test", batch_of<float>(arguments...), warp_size);
  };
  std::mt19937 random(3);
  for (const Index count : {1, warp_size - 1, warp_size, warp_size + 1, 3 * warp_size + 5})
    check_batch<float>(random, count, 9, 5, 3, Storage::column_major, multiply);
}

TEMPLATE_TEST_CASE("any of a batch's operands can pass through dense copies", "", float,
                   ComplexDouble) {
  using Element = detail::KernelType<TestType>;
  std::mt19937 random(6);
  for (int copies = 1; copies < 8; ++copies) {
    const auto multiply = [&](const auto&... arguments) {
      const detail::GemmPlan plan{
          detail::Route::deinterleave, {}, (copies & 1) != 0, (copies & 2) != 0, (copies & 4) != 0};
      detail::run_stage(Exec(), {"test"}, batch_of<Element>(arguments...), plan);
    };
    check_batch<TestType>(random, 37, 9, 1 + copies, 5, Storage::column_major, multiply);
    check_batch<TestType>(random, 5, 1, 40, copies, Storage::strided, multiply);
  }
}

TEST_CASE("large interleaved matrices are multiplied as dense ones") {
  std::mt19937 random(7);
  const auto multiply = [](const auto&... arguments) {
    CHECK_THAT(detail::explain_products(Exec(), {"test"}, batch_of<double>(arguments...)),
               Catch::Matchers::ContainsSubstring("by way of dense ones"));
    batched_gemm(arguments...);
  };
  check_batch<double>(random, 19, 250, 256, 240, Storage::column_major, multiply);
}

TEST_CASE("the halves of a batch have its problems") {
  const auto multiply = [](const auto&... arguments) {
    for (const auto& half : batch_of<float>(arguments...).halves())
      detail::run_products(Exec(), {"test"}, half);
  };
  std::mt19937 random(5);
  check_batch<float>(random, 7, 3, 4, 5, Storage::row_major, multiply);
}

TEST_CASE("batched_gemm with alpha 0 only scales") {
  const Kokkos::View<double***> as("as", 3, 2, 2), cs("cs", 3, 2, 2);
  Kokkos::deep_copy(as, NAN);
  Kokkos::deep_copy(cs, 1);
  batched_gemm(0, as, as, 7, cs);
  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), cs);
  CHECK(std::count(result.data(), result.data() + 12, 7.0) == 12);
}

TEST_CASE("batched_gemm refuses wrong shapes and overlap") {
  using Catch::Matchers::ContainsSubstring;
  const Kokkos::View<float***> three("three", 3, 2, 2), four("four", 4, 2, 2);
  CHECK_THROWS_WITH(batched_gemm(1, three, three, 0, four),
                    ContainsSubstring("Cs \"four\" (4 x 2 x 2) must be count x m x k"));
  CHECK_THROWS_WITH(batched_gemm(1, three, three, 0, three), ContainsSubstring("must not overlap"));
}

/// Each team multiplies one pair, on all its threads or on one.
template <class T>
struct InKernel {
  T alpha;
  Stack<T> as;
  Stack<T> bs;
  T beta;
  Stack<T> cs;
  bool whole_team;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& member) const {
    const auto of = [&](const Stack<T>& stack) {
      return Kokkos::subview(stack, member.league_rank(), Kokkos::ALL, Kokkos::ALL);
    };
    if (whole_team) {
      team::gemm(member, alpha, of(as), transposed(transposed(of(bs))), beta, of(cs));
    } else {
      Kokkos::single(Kokkos::PerTeam(member),
                     [&] { serial::gemm(alpha, adjoint(adjoint(of(as))), of(bs), beta, of(cs)); });
    }
  }
};

TEMPLATE_TEST_CASE("serial::gemm and team::gemm agree with the reference", "", float,
                   ComplexDouble) {
  using T = TestType;
  std::mt19937 random(2);
  for (const bool whole_team : {false, true}) {
    const auto multiply = [&](T alpha, const Stack<T>& as, const Stack<T>& bs, T beta,
                              const Stack<T>& cs) {
      Kokkos::parallel_for(Kokkos::TeamPolicy<>(static_cast<int>(cs.extent(0)), Kokkos::AUTO, 4),
                           InKernel<T>{alpha, as, bs, beta, cs, whole_team});
    };
    for (int storage = 0; storage < storage_count; ++storage) {
      for (const Index k : {0, 1, 5, 16, 60})
        check_batch<T>(random, 7, k + 3, 1 + random() % (k + 12), k, static_cast<Storage>(storage),
                       multiply);
    }
    check_batch<T>(random, 1, 2, 1, detail::longest_chain + 1, Storage::row_major, multiply);
  }
}

template <int m, int n, int k>
void check_static_extents() {
  const Kokkos::View<double* [m][k], Kokkos::LayoutRight> as("as", 9);
  const Kokkos::View<double* [n][k], Kokkos::LayoutRight> bs("bs", 9);
  const Kokkos::View<double* [m][n], Kokkos::LayoutRight> cs("cs", 9), expected("expected", 9);
  fill(as, iota());
  fill(bs, random_sign(1));
  Kokkos::parallel_for(
      9, KOKKOS_LAMBDA(int i) {
        using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
        const Kokkos::View<double[m][k], Kokkos::LayoutRight, Unmanaged> a(&as(i, 0, 0));
        const Kokkos::View<double[n][k], Kokkos::LayoutRight, Unmanaged> b(&bs(i, 0, 0));
        const Kokkos::View<double[m][n], Kokkos::LayoutRight, Unmanaged> c(&cs(i, 0, 0));
        serial::gemm(2, a, transposed(b), 0, c);
      });
  batched_gemm(2, as, transposed(bs), 0, expected);
  CHECK(compare(cs, expected, Tolerance::exact()).ok());
}

TEST_CASE("serial::gemm takes static extents") {
  check_static_extents<3, 5, 2>();
  check_static_extents<7, 2, 3>();
}

}  // namespace
}  // namespace viewkit::test
