// Arithmetic: the bits of `reproducible` in every product, and what `emulated` falls back to.
#include <cfenv>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/apply_matrix.hpp>
#include <viewkit/batched_gemm.hpp>
#include <viewkit/batched_gemv.hpp>
#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/gemv.hpp>
#include <viewkit/mirror.hpp>

#include "written_order.hpp"

#define VIEWKIT_SCALARS float, double, Kokkos::complex<float>, Kokkos::complex<double>

namespace viewkit::test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
constexpr Arithmetic reproducible = Arithmetic::reproducible;
constexpr auto all = Kokkos::ALL;

Index drawn_side(std::mt19937& random, double most) {
  return static_cast<Index>(std::pow(most + 1, std::uniform_real_distribution<>()(random)));
}
Storage drawn_storage(std::mt19937& random) {
  return static_cast<Storage>(random() % storage_count);
}

template <class View>
auto conjugated_if(bool condition, const View& view) {
  return detail::OperandView<View>{view, false, condition};
}

const auto in_order = [](const auto&... arguments) { batched_gemm(arguments..., reproducible); };

TEMPLATE_TEST_CASE("gemm has the written order on drawn shapes", "[paths]", VIEWKIT_SCALARS) {
  using T = TestType;
  std::mt19937 random(1);
  for (int draw = 0; draw < 100; ++draw) {
    const Index k = drawn_side(random, 60) * (draw % 3 == 0 ? 1 : 37);
    const bool of_a = random() % 2, of_b = random() % 2;
    const auto multiply = [&](T alpha, const Stack<T>& a, const Stack<T>& b, T beta,
                              const Stack<T>& c) {
      gemm(alpha, conjugated_if(of_a, Kokkos::subview(a, 0, all, all)),
           conjugated_if(of_b, Kokkos::subview(b, 0, all, all)), beta,
           Kokkos::subview(c, 0, all, all), reproducible);
    };
    check_order<T>(random, {1, drawn_side(random, 150), drawn_side(random, 150), k},
                   drawn_storage(random), multiply, of_a, of_b);
  }
}

TEMPLATE_TEST_CASE("the order holds at the ends of chains and groups", "[paths]", VIEWKIT_SCALARS) {
  constexpr Index chain = detail::chain_terms<TestType>, group = detail::group_terms<TestType>;
  std::mt19937 random(2);
  for (const Index k : {Index{0}, chain, group, 3 * group + chain}) {
    for (const Index more : {0, 1}) {
      for (const Index count : {1, 3}) {
        check_order<TestType>(random,
                              {count, drawn_side(random, 5), drawn_side(random, 5), k + more},
                              drawn_storage(random), in_order);
      }
    }
  }
}

TEMPLATE_TEST_CASE("and where one or two entries have many chains", "[paths]", VIEWKIT_SCALARS) {
  using T = TestType;
  std::mt19937 random(10);
  for (int draw = 0; draw < 48; ++draw) {
    const Index k =
        (3 + draw % 8) * detail::chain_terms<T> + (draw % 5 == 0 ? 0 : drawn_side(random, 200));
    const bool of_a = random() % 2, of_b = random() % 2;
    const auto multiply = [&](T alpha, const Stack<T>& a, const Stack<T>& b, T beta,
                              const Stack<T>& c) {
      batched_gemm(alpha, conjugated_if(of_a, a), conjugated_if(of_b, b), beta, c, reproducible);
    };
    check_order<T>(random, {1 + draw / 24, 1 + (draw % 3 == 1), 1 + (draw % 3 == 2), k},
                   drawn_storage(random), multiply, of_a, of_b);
  }
}

TEMPLATE_TEST_CASE("batched_gemm has the written order on drawn shapes", "[paths]",
                   VIEWKIT_SCALARS) {
  std::mt19937 random(3);
  for (int draw = 0; draw < 90; ++draw) {
    const Index m = drawn_side(random, 40), n = drawn_side(random, 80);
    const Index k = drawn_side(random, 50) * (draw % 4 == 0 ? 29 : 1);
    check_order<TestType>(random, {1 + drawn_side(random, 20 + 3e4 / (m * n * k + 50)), m, n, k},
                          drawn_storage(random), in_order);
  }
}

TEMPLATE_TEST_CASE("so have batches of tiny matrices, conjugated or not", "[paths]",
                   VIEWKIT_SCALARS) {
  using T = TestType;
  std::mt19937 random(9);
  for (int draw = 0; draw < 300; ++draw) {
    const bool of_a = random() % 2, of_b = random() % 2;
    const auto multiply = [&](T alpha, const Stack<T>& a, const Stack<T>& b, T beta,
                              const Stack<T>& c) {
      batched_gemm(alpha, conjugated_if(of_a, a), conjugated_if(of_b, b), beta, c, reproducible);
    };
    check_order<T>(random,
                   {drawn_side(random, 20), drawn_side(random, 12), drawn_side(random, 12),
                    drawn_side(random, 20)},
                   drawn_storage(random), multiply, of_a, of_b);
  }
}

TEMPLATE_TEST_CASE("gemv, batched_gemv and apply_matrix have it too", "[paths]", VIEWKIT_SCALARS) {
  using T = TestType;
  const auto column = [](const Stack<T>& x) { return Kokkos::subview(x, 0, all, 0); };
  const auto matrix = [](const Stack<T>& x) { return Kokkos::subview(x, 0, all, all); };
  const auto held = [](T factor) {
    Kokkos::View<T> view("factor");
    Kokkos::deep_copy(view, factor);
    return view;
  };
  std::mt19937 random(4);
  for (int draw = 0; draw < 24; ++draw) {
    const Index m = drawn_side(random, 200), k = drawn_side(random, 40) * (draw % 3 == 0 ? 1 : 31);
    const bool conjugates = random() % 2;
    const auto by_gemv = [&](T alpha, const Stack<T>& a, const Stack<T>& x, T beta,
                             const Stack<T>& y) {
      const auto operand = conjugated_if(conjugates, matrix(a));
      if (draw % 2 == 0) return gemv(alpha, operand, column(x), beta, column(y), reproducible);
      gemv(Exec(), held(alpha), operand, column(x), held(beta), column(y), reproducible);
      Kokkos::fence();
    };
    check_order<T>(random, {1, m, 1, k}, drawn_storage(random), by_gemv, conjugates);
    check_order<T>(random, {5, m, 1, k}, drawn_storage(random),
                   [](T alpha, const Stack<T>& as, const Stack<T>& xs, T beta, const Stack<T>& ys) {
                     batched_gemv(alpha, as, Kokkos::subview(xs, all, all, 0), beta,
                                  Kokkos::subview(ys, all, all, 0), reproducible);
                   });
    check_order<T>(random, {1, m, 7, k}, drawn_storage(random),
                   [&](T alpha, const Stack<T>& a, const Stack<T>& x, T beta, const Stack<T>& y) {
                     apply_matrix(alpha, matrix(a), x, along(1), beta, y, reproducible);
                   });
  }
}

// No call from the host takes these routes on a CPU, or on a GPU that has tuned kernels. On a CPU
// the splits go to the tuned kernels, since the compiler may not fuse the portable ones'
// arithmetic.
TEMPLATE_TEST_CASE("the portable kernels have it", "", float, Kokkos::complex<double>) {
  using T = detail::KernelType<TestType>;
  const auto multiply = [](const auto&... arguments) {
    const auto batch = detail::canonical_form(batch_of<T>(arguments...), reproducible);
    const detail::GemmMethod method{"test", reproducible, GemmPath::tiled};
    if (!detail::runs_on_host<Exec>) return detail::run_products(Exec(), method, batch);
    const auto run = [](const auto& part) {
      detail::run_products(Exec(), {"test", reproducible}, part);
    };
    if (batch.first.k() <= detail::chain_terms<T>) return run(batch);
    const detail::SplitK<T> stage{batch, detail::chain_terms<T>};
    const Kokkos::View<char*> workspace("workspace", stage.bytes());
    stage.for_each_product(workspace.data(), run);
    stage.after(Exec(), workspace.data());
    Kokkos::fence();
  };
  std::mt19937 random(5);
  for (const Sides& sides :
       {Sides{1, 3, 2, 70000}, {3, 50, 70, 1100}, {1, 130, 49, 90}, {37, 5, 3, 1024}}) {
    for (int storage = 0; storage < storage_count; ++storage)
      check_order<TestType>(random, sides, static_cast<Storage>(storage), multiply);
  }
}

TEST_CASE("pieces of a batch cover each entry once") {
  std::mt19937 random(6);
  const auto multiply = [](const auto&... arguments) {
    const detail::GemmPiece most{2, 4, 5, 5};
    detail::for_each_piece(batch_of<float>(arguments...), most, [&](const auto& piece) {
      CHECK(
          (piece.count() <= most.count && piece.first.m() <= most.m && piece.first.n() <= most.n));
      detail::run_products(Exec(), {"test", reproducible}, piece);
    });
  };
  for (const Sides& sides : {Sides{3, 9, 13, 5}, {19, 1, 2, 5}, {1, 1, 40, 5}})
    check_order<float>(random, sides, Storage::padded_rows, multiply);
}

TEMPLATE_TEST_CASE("the caller's rounding mode changes no bit", "[paths]", float,
                   Kokkos::complex<double>) {
  const auto multiply = [](const auto&... arguments) {
    const auto round = [](int mode) {  // On the pool's threads too.
      Kokkos::parallel_for(detail::Range<Kokkos::DefaultHostExecutionSpace>(0, 4096),
                           [=](Index) { std::fesetround(mode); });
      Kokkos::fence();
      std::fesetround(mode);
    };
    round(FE_UPWARD);
    in_order(arguments...);
    CHECK(std::fegetround() == FE_UPWARD);
    round(FE_TONEAREST);
  };
  std::mt19937 random(7);
  for (const Sides& sides : {Sides{1, 5, 4, 9}, {1, 90, 80, 700}, {1, 6, 7, 50000}, {300, 8, 8, 8}})
    check_order<TestType>(random, sides, drawn_storage(random), multiply);
}

/// FNV-1a of a product of generated matrices.
template <class T>
std::uint64_t hash_of_product(Index m, Index n, Index k) {
  const Kokkos::View<T**> a("a", m, k), b("b", n, k), c("c", m, n);
  fill(a, uniform(-1.0, 1.0, 1));
  fill(b, normal(0.0, 1.0, 2));
  fill(c, uniform(-9.0, 9.0, 3));
  gemm(0.75, a, adjoint(b), -1.5, c, reproducible);
  const auto host = to_host(c);
  std::uint64_t hash = 0xcbf29ce484222325;
  for (Index e = 0; e < m * n; ++e) {
    for (std::size_t byte = 0; byte < sizeof(T); ++byte)
      hash = (hash ^ reinterpret_cast<const unsigned char*>(&host(e / n, e % n))[byte]) *
             0x100000001b3;
  }
  return hash;
}

TEST_CASE("reproducible products never change", "[paths]") {
  const auto hashes = [](auto zero) {
    using T = decltype(zero);
    return std::vector{hash_of_product<T>(140, 70, 1300), hash_of_product<T>(5, 9, 100000)};
  };
  using Hashes = std::vector<std::uint64_t>;
  CHECK(hashes(0.0f) == Hashes{0x86ebd5ec928f2284, 0x2c8c1d21a383aa5e});
  CHECK(hashes(0.0) == Hashes{0x31ee5e2cfa3e8400, 0xa779011d06ab8521});
  CHECK(hashes(Kokkos::complex<float>()) == Hashes{0xada18a3fa7dea325, 0xe86b4b1fc1156a43});
  CHECK(hashes(Kokkos::complex<double>()) == Hashes{0x24303b5d69a2f0be, 0x54a20dcb504d8582});
}

TEST_CASE("a long sum of floats stays accurate") {
  constexpr Index k = 40'000'000;
  const Kokkos::View<float> term("term");
  const Kokkos::View<float**> c("c", 1, 1);
  Kokkos::deep_copy(term, 1.1f);
  using Space = Exec::memory_space;
  gemm(1, as_matrix<Space>(term.data(), 1, k, 0, 0), as_matrix<Space>(term.data(), k, 1, 0, 0), 0,
       c, reproducible);
  CHECK(std::abs(to_host(c)(0, 0) / (1.0 * 1.1f * 1.1f * k) - 1) < 2e-5);
}

TEST_CASE("integers are reproducible as they are, and what has no order is refused") {
  using Catch::Matchers::ContainsSubstring;
  std::mt19937 random(8);
  check_batch<int>(random, 3, 4, 5, 6, Storage::row_major, in_order);

  const Kokkos::View<float**> a("a", 2, 2), c("c", 2, 2);
  const Kokkos::View<float**, Kokkos::MemoryTraits<Kokkos::Atomic>> shared = c;
  CHECK_THROWS_WITH(gemm(1, a, a, 1, shared, reproducible), ContainsSubstring("Atomic"));
  const Kokkos::View<long double**, Kokkos::HostSpace> wide("wide", 2, 2), result("result", 2, 2);
  CHECK_THROWS_WITH(gemm(1, wide, wide, 0, result, reproducible),
                    ContainsSubstring("needs half precision, float, double"));
}

TEMPLATE_TEST_CASE("emulated is native where nothing gains", "", float, double) {
  const Index n = has_gemm_path<TestType>(GemmPath::split) ? 30 : 300;
  const Kokkos::View<TestType**> a("a", n, n), c("c", n, n), expected("expected", n, n);
  fill(a, uniform(-1.0, 1.0, 1));
  gemm(1, a, a, 0, c, Arithmetic::emulated);
  gemm(1, a, a, 0, expected, Arithmetic::native);
  CHECK(compare(c, expected, Tolerance::exact()).ok());
}

}  // namespace
}  // namespace viewkit::test
