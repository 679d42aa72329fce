#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <cstdlib>
#include <optional>
#include <set>

#include "reference.hpp"

namespace viewkit::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Exec = Kokkos::DefaultExecutionSpace;
using ComplexFloat = Kokkos::complex<float>;
using ComplexDouble = Kokkos::complex<double>;

/// Runs every path on one shape, with storage, transposes and beta drawn from `random`. Whole
/// numbers must come out exactly. In a large C, the edges and a sample of the rest are checked.
template <class T, class Space = Exec>
void check_shape(std::mt19937& random, Index m, Index n, Index k, bool whole = false,
                 std::optional<Storage> form = {}) {
  const auto storage = [&] {
    return form.value_or(static_cast<Storage>(random() % storage_count));
  };
  const Storage storages[] = {storage(), storage(), storage()};
  const bool adjoint_a = !form && random() % 2, adjoint_b = !form && random() % 2;
  const T alpha = TestMatrix<T, Space>(1, 1).randomise(random, true)(0, 0) + T(3);
  const T beta = random() % 2 ? T(0) : alpha - T(3);
  CAPTURE(m, n, k, storages, adjoint_a, adjoint_b, alpha, beta);

  TestMatrix<T, Space> a(adjoint_a ? k : m, adjoint_a ? m : k, storages[0]);
  TestMatrix<T, Space> b(adjoint_b ? n : k, adjoint_b ? k : n, storages[1]);
  TestMatrix<T, Space> before(m, n, storages[2]);
  a.randomise(random, whole);
  b.randomise(random, whole);
  if (beta != T(0)) before.randomise(random, whole);

  struct Expected {
    Index i, j;
    ReferenceEntry entry;
  };
  std::vector<Expected> expected;
  const auto a_at = [&](Index i, Index p) {
    return widen(alpha) * (adjoint_a ? std::conj(widen(a(p, i))) : widen(a(i, p)));
  };
  const auto b_at = [&](Index p, Index j) {
    return adjoint_b ? std::conj(widen(b(j, p))) : widen(b(p, j));
  };
  const Index sparsity = 1 + m * n * k / 500000;
  for (Index i = 0; i < m; ++i) {
    for (Index j = 0; j < n; ++j) {
      const bool edge = k < 5000 && (i == m - 1 || j == n - 1) && (i + j) % (1 + k / 100) == 0;
      if (!edge && random() % sparsity != 0 && i + j < m + n - 2) continue;
      expected.push_back({i, j, reference_entry(a_at, b_at, k, i, j)});
      if (beta != T(0)) expected.back().entry.add(widen(beta), widen(before(i, j)));
    }
  }

  const double epsilon = whole ? 0 : std::numeric_limits<detail::RealOf<T>>::epsilon();
  for (const GemmPath path : gemm_paths<T, Space>()) {
    // Beyond a tile or two, only the tuned paths have anything new to show.
    if (m * n > 1000000 && path != GemmPath::automatic && path != GemmPath::split) continue;
    // The other paths are the same under every instruction set.
    if (std::getenv("VIEWKIT_INSTRUCTION_SET") && path != GemmPath::automatic) continue;
    CAPTURE(name(path));
    TestMatrix<T, Space> c(m, n, storages[2]);
    c.set(before);
    const auto operand = [](const auto& x, bool flip) {
      return flip ? adjoint(x) : adjoint(adjoint(x));
    };
    gemm(Space(), alpha, operand(a.view(), adjoint_a), operand(b.view(), adjoint_b), beta, c.view(),
         path);
    CHECK(c.download());
    long double worst = 0;
    for (const auto& [i, j, entry] : expected)
      worst = std::max(worst, entry.error_of(widen(c(i, j))));
    CHECK(worst <= 6 * epsilon);
  }
}

TEST_CASE("the reference is right on literal values") {
  const int a[2][2] = {{1, 2}, {3, -4}}, b[2][2] = {{5, 6}, {7, 8}};
  const ReferenceEntry entry = reference_entry([&](Index i, Index p) { return a[i][p]; },
                                               [&](Index p, Index j) { return b[p][j]; }, 2, 1, 0);
  CHECK(entry.value == Wide(-13));
  CHECK(entry.scale == 43);
  CHECK(entry.error_of(Wide(30)) == 1);
  CHECK(std::isinf(entry.error_of(Wide(NAN))));
}

TEMPLATE_TEST_CASE("every path agrees with the reference around the tile edges", "[paths]", float,
                   double, ComplexFloat, ComplexDouble, int) {
  std::mt19937 random(1);
  const Index edges[] = {1,  2,  3,  4,  5,  7,   8,   9,   15,  16,  17, 31,
                         32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257};
  const auto any = [&] { return edges[random() % std::size(edges)]; };
  for (const Index edge : edges) {
    const Index x = any(), y = any();
    check_shape<TestType>(random, edge, x, y);
    check_shape<TestType>(random, y, edge, x);
    check_shape<TestType>(random, x, y, edge);
  }
}

TEMPLATE_TEST_CASE("every path is exact on thin and long shapes", "[paths]", float, double,
                   ComplexFloat, ComplexDouble, int) {
  std::mt19937 random(2);
  const Index shapes[][3] = {{1, 1, 100003}, {16, 16, 20000}, {5, 19, 30001}, {40, 33, 9000},
                             {9001, 16, 16}, {13, 8200, 15},  {1030, 3, 1100}};
  for (const auto& [m, n, k] : shapes) check_shape<TestType>(random, m, n, k, true);
  check_shape<TestType>(random, 1, 1500, 1401, true);  // Large enough for gemv to take them.
  check_shape<TestType>(random, 1500, 1, 1401, true);
}

#ifdef KOKKOS_ENABLE_CUDA
TEMPLATE_TEST_CASE("every path is exact on shapes that fill the GPU", "[large]", float, double,
                   ComplexFloat, ComplexDouble) {
  std::mt19937 random(3);
  const Index shapes[][3] = {
      {384, 384, 384}, {512, 512, 512}, {1024, 1024, 512}, {1023, 1025, 700}, {2176, 2180, 600}};
  for (const auto& [m, n, k] : shapes) check_shape<TestType>(random, m, n, k, true);
  for (const Storage storage : {Storage::row_major, Storage::padded_columns}) {
    check_shape<TestType>(random, 33000, 16, 12, true, storage);
    check_shape<TestType>(random, 32768, 32, 16, true, storage);
  }
  if (std::is_same_v<TestType, float>) {  // Past the largest part of the split path.
    check_shape<TestType>(random, 8300, 130, 260, true, Storage::row_major);
    check_shape<TestType>(random, 130, 8300, 260, true, Storage::row_major);
  }
}
#endif

TEST_CASE("host Views work whatever the default space is") {
  std::mt19937 random(4);
  check_shape<double, Kokkos::DefaultHostExecutionSpace>(random, 70, 33, 129);
#ifdef KOKKOS_ENABLE_SERIAL
  check_shape<float, Kokkos::Serial>(random, 70, 33, 129);
#endif
}

TEMPLATE_TEST_CASE("beta 0 never reads C", "", float, double, ComplexFloat) {
  for (const Index side : {2, 9, 17, 65, 129, 257}) {
    TestMatrix<TestType> a(side, side), b(side, side);
    a.set([](Index i, Index j) { return i < 2 && j < 2 ? 1 + 2 * i + j : 0; });
    b.set([](Index i, Index j) { return i < 2 && j < 2 ? 5 + 2 * i + j : 0; });
    TestMatrix<TestType> expected(side, side);
    const int product[2][2] = {{19, 22}, {43, 50}};
    expected.set([&](Index i, Index j) { return i < 2 && j < 2 ? product[i][j] : 0; });
    for (const GemmPath path : gemm_paths<TestType>()) {
      CAPTURE(side, name(path));
      TestMatrix<TestType> c(side, side);
      gemm(1, a.view(), b.view(), 0, c.view(), path);
      c.download();
      CHECK(c.same_bytes(expected));
    }
  }
}

TEST_CASE("alpha 0 or k 0 only scales C") {
  for (const GemmPath path : gemm_paths<float>()) {
    for (const Index k : {0, 5}) {
      CAPTURE(name(path), k);
      const TestMatrix<float> a(2, k), b(k, 3);  // All NaN.
      const float alpha = k == 0 ? INFINITY : 0;
      TestMatrix<float> c(2, 3, Storage::strided);
      gemm(alpha, a.view(), b.view(), 0, c.view(), path);
      c.download();
      CHECK(c(1, 2) == 0);
      c.set([](Index, Index) { return 2; });
      gemm(alpha, a.view(), b.view(), 3, c.view(), path);
      CHECK(c.download());
      for (Index e = 0; e < 6; ++e) CHECK(c(e / 3, e % 3) == 6);
    }
    CHECK_NOTHROW(gemm(1, TestMatrix<float>(0, 4).view(), TestMatrix<float>(4, 3).view(), 0,
                       TestMatrix<float>(0, 3).view(), path));
  }
}

TEMPLATE_TEST_CASE("adjoint conjugates and transposed does not", "", ComplexFloat, ComplexDouble) {
  using T = TestType;
  for (const Index k : {2, 50000}) {
    TestMatrix<T> a(k, 1), b(k, 1), c(1, 1);
    a.set([](Index p, Index) { return p == 0 ? T(1, 2) : p == 1 ? T(3, -1) : T(0); });
    b.set([](Index p, Index) { return p == 0 ? T(2, 1) : p == 1 ? T(1, 1) : T(0); });
    for (const GemmPath path : gemm_paths<T>()) {
      CAPTURE(k, name(path));
      gemm(1, adjoint(a.view()), b.view(), 0, c.view(), path);
      c.download();
      CHECK(c(0, 0) == T(6, 1));
      gemm(1, transposed(a.view()), b.view(), 0, c.view(), path);
      c.download();
      CHECK(c(0, 0) == T(4, 7));
    }
  }
}

TEMPLATE_TEST_CASE("a product has the same bits on every run", "", float, double) {
  std::mt19937 random(5);
  TestMatrix<TestType> a(40, 9000), b(9000, 24), first(40, 24), again(40, 24);
  a.randomise(random);
  b.randomise(random);
  for (const GemmPath path : gemm_paths<TestType>()) {
    if (path == GemmPath::kokkos_kernels) continue;  // It may use atomics.
    for (int run = 0; run < 4; ++run) {
      auto& c = run == 0 ? first : again;
      gemm(1, a.view(), b.view(), 0, c.view(), path);
      c.download();
      if (run > 0) CHECK(again.same_bytes(first));
    }
  }
}

TEST_CASE("any kind of View is an operand") {
  const Kokkos::View<double[2][3], Kokkos::LayoutRight> a("a");
  const Kokkos::View<double***, Kokkos::LayoutLeft> bs("bs", 5, 3, 4);
  const Kokkos::View<double**, Kokkos::LayoutLeft> c(Kokkos::view_alloc("c", Kokkos::AllowPadding),
                                                     2, 4);
  Kokkos::deep_copy(a, 2);
  Kokkos::deep_copy(bs, 7);
  gemm(0.5f, Kokkos::View<const double[2][3], Kokkos::LayoutRight>(a),
       Kokkos::subview(bs, 1, Kokkos::ALL, Kokkos::ALL), 0, c);
  double corner = 0;
  Kokkos::deep_copy(corner, Kokkos::subview(c, 1, 3));
  CHECK(corner == 21);
}

TEST_CASE("an operand that is no View compiles as far as the check that names it") {
  STATIC_CHECK(!detail::is_view_of_rank<detail::ViewOf<std::vector<int>>, 2>);
}

TEST_CASE("errors name the Views and the rule") {
  const Kokkos::View<float**> a("left", 2, 3), b("right", 4, 5), c("out", 2, 5),
      square("square", 4, 4);
  CHECK_THROWS_WITH(gemm(1, a, b, 0, c),
                    "viewkit::gemm: A \"left\" (2 x 3) must have as many columns as B \"right\" (4 "
                    "x 5) has rows");
  CHECK_THROWS_WITH(
      gemm(1, transposed(b), square, 0, c),
      ContainsSubstring(
          "C \"out\" (2 x 5) must be 5 x 4, the product of the transpose of A \"right\""));
  CHECK_THROWS_WITH(gemm(1, square, b, 0, b),
                    ContainsSubstring("C \"right\" (4 x 5) must not overlap B"));
  using Space = Exec::memory_space;
  CHECK_THROWS_WITH(gemm(1, square, square, 0, as_matrix<Space>(b.data(), 4, 4, 3)),
                    ContainsSubstring("make its elements overlap"));
  CHECK_THROWS_WITH(as_matrix<Space>(b.data(), 4, -4, 4),
                    ContainsSubstring("must not be negative"));
  CHECK_THROWS_WITH(as_matrix<Space>(static_cast<float*>(nullptr), 4, 4, 4),
                    ContainsSubstring("is null"));

  const Kokkos::View<int**> x("x", 2, 2), y("y", 2, 2);
  for (const GemmPath path : {GemmPath::tuned, GemmPath::split, GemmPath::kokkos_kernels}) {
    CHECK_THROWS_WITH(gemm(1, x, x, 0, y, path),
                      ContainsSubstring(std::string("no path '") + name(path)));
  }
}

TEST_CASE("disjoint blocks of one matrix can be operands and result") {
  TestMatrix<double> whole(8, 8);
  whole.set([](Index, Index) { return 2; });
  const auto block = [&](int i, int j) {
    return Kokkos::subview(whole.view(), std::pair(i, i + 4), std::pair(j, j + 4));
  };
  gemm(-1, block(4, 0), block(0, 4), 1, block(4, 4));
  whole.download();
  CHECK(whole(7, 7) == -14);
  CHECK(whole(7, 3) == 2);
  CHECK_THROWS_AS(gemm(-1, block(4, 1), block(0, 4), 1, block(4, 4)), Error);
}

TEST_CASE("overlap is decided exactly") {
  std::mt19937 random(6);
  char memory[4096] = {};
  for (int trial = 0; trial < 3000; ++trial) {
    detail::Shape shapes[2];
    Index starts[2];
    const Index sizes[] = {4, 1 << trial % 4};
    std::set<Index> bytes[2];
    for (int side = 0; side < 2; ++side) {
      shapes[side].rank = 2 + trial % 2;
      for (int d = 0; d < shapes[side].rank; ++d) {
        shapes[side].extents[d] = 1 + random() % 4;
        shapes[side].strides[d] = random() % 24;
      }
      starts[side] = 2 * (random() % 80);  // So elements can overlap in part.
      const Index size = sizes[side];
      for (Index e = 0; e < size * shapes[side].size(); ++e)
        bytes[side].insert(starts[side] + size * shapes[side].offset(e / size) + e % size);
    }
    const bool shared = std::any_of(bytes[0].begin(), bytes[0].end(),
                                    [&](Index byte) { return bytes[1].count(byte) > 0; });
    const auto view = [&](int side) {
      return detail::RawView{memory + starts[side], shapes[side], sizes[side],
                             detail::Memory::host};
    };
    REQUIRE(detail::overlap(view(0), view(1)) == shared);
    REQUIRE(detail::overlaps_itself(shapes[0]) ==
            (static_cast<Index>(bytes[0].size()) < 4 * shapes[0].size()));
  }
}

}  // namespace
}  // namespace viewkit::test
