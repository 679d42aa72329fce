// Products at the ends of the ranges of numbers and of k.
#include <catch2/catch_template_test_macros.hpp>

#include <viewkit/viewkit.hpp>

#include "reference.hpp"

namespace viewkit::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace::memory_space;

template <class T>
struct InKernel {
  using View = decltype(TestMatrix<T>(0, 0).view());

  T alpha;
  View a, b;
  T beta;
  View c;
  bool by_team;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& member) const {
    if (by_team) return team::gemm(member, alpha, a, b, beta, c);
    serial::gemm(alpha, a, b, beta, c);
  }
};

/// The last entry of a product of matrices that each hold one value, by every function and path.
template <class T>
std::vector<std::pair<std::string, T>> results_of(T alpha, T a_value, T b_value, T beta, T c_value,
                                                  Index side, Index k) {
  const Kokkos::View<T*> values("values", 2);
  fill(Kokkos::subview(values, 0), constant(a_value));
  fill(Kokkos::subview(values, 1), constant(b_value));
  TestMatrix<T> dense_a(side, std::min<Index>(k, 1000)), dense_b(dense_a.columns(), side),
      c(side, side);
  dense_a.set([&](Index, Index) { return a_value; });
  dense_b.set([&](Index, Index) { return b_value; });
  const auto a =
      k == dense_a.columns() ? dense_a.view() : as_matrix<Space>(values.data(), side, k, 0, 0);
  const auto b =
      k == dense_a.columns() ? dense_b.view() : as_matrix<Space>(values.data() + 1, k, side, 0, 0);
  const auto batch_of = [](const auto& x) {
    return Kokkos::View<T***, Kokkos::LayoutStride, Space>(
        x.data(), Kokkos::LayoutStride(1, 0, x.extent(0), x.stride(0), x.extent(1), x.stride(1)));
  };

  std::vector<std::pair<std::string, T>> results;
  const auto add = [&](const std::string& label, const auto& call) {
    c.set([&](Index, Index) { return c_value; });
    call();
    c.download();
    results.emplace_back(label, c(side - 1, side - 1));
  };
  for (const GemmPath path : gemm_paths<T>()) {
    // These two would take seconds over padding, to show what the others do.
    if (k > 1000 && (path == GemmPath::kokkos_kernels || path == GemmPath::split)) continue;
    add(name(path), [&] { gemm(alpha, a, b, beta, c.view(), path); });
  }
  add("batched_gemm",
      [&] { batched_gemm(alpha, batch_of(a), batch_of(b), beta, batch_of(c.view())); });
  for (const bool by_team : {false, true}) {
    add(by_team ? "team" : "serial", [&] {
      Kokkos::parallel_for(Kokkos::TeamPolicy<>(1, 1),
                           InKernel<T>{alpha, a, b, beta, c.view(), by_team});
    });
  }
  return results;
}

TEMPLATE_TEST_CASE("a real factor keeps the parts of a complex number apart", "", float, double) {
  using T = Kokkos::complex<TestType>;
  for (const Index side : {1, 40}) {
    for (const Index k : {0, 1, 600}) {
      for (const TestType beta : {1, 2}) {
        for (const auto& [label, c] : results_of<T>(1, 1, 1, beta, T(INFINITY, 1), side, k)) {
          CAPTURE(label, side, k, beta);
          CHECK(c == T(INFINITY, beta));
        }
      }
    }
  }
}

TEST_CASE("alpha multiplies the product, not an operand") {
  using T = Kokkos::complex<float>;
  for (const auto& [a, b] : {std::pair(0x1p-100f, 0x1p66f), std::pair(0x1p66f, 0x1p-100f)}) {
    for (const Index side : {1, 40}) {
      for (const auto& [label, c] : results_of<T>(T(0, 0x1p100f), a, b, 0, 0, side, 1)) {
        CAPTURE(label, side, a);
        CHECK(c == T(0, 0x1p66f));
      }
    }
  }
}

TEST_CASE("a float product counts past 2^24 ones") {
  constexpr Index k = 20971520;
  for (const auto& [label, c] : results_of<float>(1, 1, 1, 0, 0, 1, k)) {
    CAPTURE(label);
    CHECK(c == k);
  }
}

TEMPLATE_TEST_CASE("the reduce path's plan is right for warps of any width", "", float, double) {
  std::mt19937 random(1);
  const Kokkos::DefaultHostExecutionSpace host;
  using Matrix = TestMatrix<TestType, Kokkos::DefaultHostExecutionSpace>;
  for (const Index k : {1, 63, 5001}) {
    Matrix a(19, k), b(k, 35, Storage::strided), narrow(19, 35), wide(19, 35);
    a.randomise(random, true);
    b.randomise(random, true);
    const auto problem = [&](const Matrix& c) {
      return detail::gemm_problem(1, detail::operand_of(a.view()), detail::operand_of(b.view()), 0,
                                  c.view());
    };
    detail::gemm_reduce<32>(host, problem(narrow), 100000);
    detail::gemm_reduce<64>(host, problem(wide), 100000);
    CHECK(narrow.download());
    CHECK(wide.download());
    CHECK(wide.same_bytes(narrow));
    for (Index e = 0; e < 19 * 35; e += 7) {
      REQUIRE(widen(wide(e / 35, e % 35)) == reference_entry(a, b, k, e / 35, e % 35).value);
    }
  }
}

}  // namespace
}  // namespace viewkit::test
