// The operands of batched_gemm, batched_gemv and apply_matrix, against sums over named indices.
#include <algorithm>
#include <map>
#include <numeric>
#include <string>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/apply_matrix.hpp>
#include <viewkit/batched_gemm.hpp>
#include <viewkit/batched_gemv.hpp>

#include "reference.hpp"
#include "support/arrays.hpp"

namespace viewkit::test {
namespace {

/// An extent or a place for each index, by its letter. The index '1' has extent 1.
using Indices = std::map<char, Index>;

/// Whole numbers, with the indices in any order in memory and at times with gaps.
template <class T>
struct Tensor {
  std::string letters;
  Kokkos::LayoutStride layout;
  TestMatrix<T> values;

  Tensor(std::mt19937& random, const std::string& names, const Indices& extents)
      : letters(names), values(1, lay_out(random, extents)) {
    values.randomise(random, true);
  }

  Index lay_out(std::mt19937& random, const Indices& extents) {
    std::vector<int> order(letters.size());
    std::iota(order.begin(), order.end(), 0);
    const auto kind = random() % 3;
    if (kind == 1) std::reverse(order.begin(), order.end());
    if (kind == 2) std::shuffle(order.begin(), order.end(), random);
    Index size = 1;
    for (const int d : order) {
      layout.dimension[d] = extents.at(letters[d]);
      layout.stride[d] = size;
      size *= layout.dimension[d] + (random() % 8 == 0);
    }
    return size;
  }

  template <int rank>
  auto view() const {
    return Kokkos::View<typename reduction_test::Pointers<T, rank>::type, Kokkos::LayoutStride>(
        values.view().data(), layout);
  }

  Index offset(const Indices& place) const {
    Index sum = 0;
    for (std::size_t d = 0; d < letters.size(); ++d) sum += place.at(letters[d]) * layout.stride[d];
    return sum;
  }
  Wide at(const Indices& place) const { return widen(values(0, offset(place))); }
};

/// `call(alpha, a, b, beta, c)` must sum over k. With `conjugates`, it takes the conjugate of a.
template <class T, class Call>
void check_sum(const std::string& a_letters, const std::string& b_letters,
               const std::string& c_letters, bool conjugates, const Call& call) {
  std::mt19937 random(std::hash<std::string>()(a_letters + b_letters));
  for (int draw = 0; draw < 12; ++draw) {
    Indices extents = {{'1', 1}}, place = {{'1', 0}};
    for (const char letter : c_letters + 'k')
      extents[letter] = 1 + random() % (letter == 'e' ? 19 : 6);
    const Tensor<T> a(random, a_letters, extents), b(random, b_letters, extents);
    Tensor<T> c(random, c_letters, extents);
    const int beta = draw % 2 * 3;
    CAPTURE(a_letters, b_letters, c_letters, draw);

    std::vector<Wide> expected(c.values.columns());
    for (Index e = 0; e < c.values.columns(); ++e) expected[e] = widen(c.values(0, e));
    for (Index position = 0;; ++position) {
      Index rest = position;
      for (const char letter : c_letters)
        place[letter] = std::exchange(rest, rest / extents[letter]) % extents[letter];
      if (rest > 0) break;
      Wide& entry = expected[c.offset(place)];
      entry *= beta;
      for (Index& k = place['k'] = 0; k < extents['k']; ++k)
        entry += Wide(2) * (conjugates ? std::conj(a.at(place)) : a.at(place)) * b.at(place);
    }

    call(2, a, b, beta, c);
    CHECK(c.values.download());
    Index wrong = 0;
    for (Index e = 0; e < c.values.columns(); ++e) wrong += widen(c.values(0, e)) != expected[e];
    CHECK(wrong == 0);
  }
}

TEMPLATE_TEST_CASE("batched_gemm broadcasts as numpy.matmul does", "[paths]", double,
                   Kokkos::complex<float>, int) {
  using T = TestType;
  using X = const Tensor<T>&;
  for (const char* as : {"efik", "e1ik", "1fik", "11ik"}) {
    for (const char* bs : {"efkj", "e1kj", "1fkj"}) {
      check_sum<T>(as, bs, "efij", false, [](int alpha, X a, X b, int beta, X c) {
        batched_gemm(alpha, a.template view<4>(), b.template view<4>(), beta, c.template view<4>());
      });
    }
  }
  check_sum<T>("ki", "fjk", "efij", true, [](int alpha, X a, X b, int beta, X c) {
    batched_gemm(alpha, adjoint(a.template view<2>()), transposed(b.template view<3>()), beta,
                 c.template view<4>());
  });
  check_sum<T>("ejk", "eik", "eij", true, [](int alpha, X b, X a, int beta, X c) {
    batched_gemm(alpha, a.template view<3>(), adjoint(b.template view<3>()), beta,
                 c.template view<3>());
  });
}

TEMPLATE_TEST_CASE("batched_gemv broadcasts too", "[paths]", float, Kokkos::complex<double>) {
  using T = TestType;
  using X = const Tensor<T>&;
  for (const char* as : {"efki", "1fki", "11ki"}) {
    for (const char* xs : {"efk", "e1k"}) {
      check_sum<T>(as, xs, "efi", true, [](int alpha, X a, X x, int beta, X y) {
        batched_gemv(alpha, adjoint(a.template view<4>()), x.template view<3>(), beta,
                     y.template view<3>());
      });
    }
  }
  check_sum<T>("eik", "k", "ei", false, [](int alpha, X a, X x, int beta, X y) {
    batched_gemv(alpha, a.template view<3>(), x.template view<1>(), beta, y.template view<2>());
  });
}

TEMPLATE_TEST_CASE("apply_matrix works along every axis", "[paths]", float,
                   Kokkos::complex<double>) {
  using T = TestType;
  using X = const Tensor<T>&;
  const std::string ys = "exyz";
  for (int axis = 0; axis < 4; ++axis) {
    const std::string xs = std::string(ys).replace(axis, 1, "k");
    check_sum<T>({ys[axis], 'k'}, xs, ys, false, [&](int alpha, X m, X x, int beta, X y) {
      apply_matrix(alpha, m.template view<2>(), x.template view<4>(), along(axis), beta,
                   y.template view<4>());
    });
  }
  check_sum<T>("ki", "k", "i", true, [](int alpha, X m, X x, int beta, X y) {
    apply_matrix(alpha, adjoint(m.template view<2>()), x.template view<1>(), along(0), beta,
                 y.template view<1>());
  });
}

TEST_CASE("the batched products name what is wrong") {
  using Catch::Matchers::ContainsSubstring;
  const Kokkos::View<float**> m("m", 4, 3), row("row", 1, 3), xs("xs", 2, 3);
  const Kokkos::View<float***> x("x", 2, 3, 5), y("y", 2, 4, 5);
  CHECK_NOTHROW(batched_gemm(1, m, x, 0, y));
  CHECK_THROWS_WITH(batched_gemm(1, row, x, 0, y), ContainsSubstring("must be count x m x k"));
  CHECK_THROWS_WITH(batched_gemm(1, transposed(m), x, 0, y),
                    ContainsSubstring("the transpose of As \"m\" (4 x 3)"));
  CHECK_THROWS_WITH(batched_gemv(1, x, xs, 0, row), ContainsSubstring("count x k and count x m"));
  CHECK_THROWS_WITH(apply_matrix(1, m, x, along(3), 0, y),
                    ContainsSubstring("along(3) must name one axis of X \"x\""));
  CHECK_THROWS_WITH(apply_matrix(1, m, x, along(0, 1), 0, y), ContainsSubstring("one axis"));
  CHECK_THROWS_WITH(apply_matrix(1, m, x, along(2), 0, y),
                    ContainsSubstring("must have 5 columns"));
  CHECK_THROWS_WITH(apply_matrix(1, row, x, along(1), 0, y),
                    ContainsSubstring("must be 2 x 1 x 5"));
  CHECK_THROWS_WITH(apply_matrix(1, Kokkos::View<float**>("square", 3, 3), x, along(1), 0, x),
                    ContainsSubstring("must not overlap X"));
}

TEST_CASE("apply_matrix along an empty axis only scales") {
  const Kokkos::View<float**> m("m", 2, 0), x("x", 3, 0), y("y", 3, 2);
  Kokkos::deep_copy(y, 2);
  apply_matrix(INFINITY, m, x, along(1), 3, y);
  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  CHECK(std::count(result.data(), result.data() + 6, 6.0F) == 6);
}

}  // namespace
}  // namespace viewkit::test
