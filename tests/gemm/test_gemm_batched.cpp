// batched_gemm, and the products that run inside a kernel.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/batched_gemm.hpp>
#include <viewkit/kernel_gemm.hpp>

#include "reference.hpp"

namespace viewkit::test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using ComplexFloat = Kokkos::complex<float>;
using ComplexDouble = Kokkos::complex<double>;

template <class T>
using Stack = Kokkos::View<T***, Kokkos::LayoutStride>;

/// A stack of matrices, stored as a matrix with one row for each: with Storage::column_major, they
/// are interleaved as in LayoutLeft.
template <class T>
struct TestStack {
  TestMatrix<T> values;
  Index rows;
  Index columns;
  bool by_columns;

  TestStack(Index count, Index height, Index width, Storage storage, bool column_major)
      : values(count, height * width, storage),
        rows(height),
        columns(width),
        by_columns(column_major) {}

  auto matrix(Index number) const {
    return [this, number](Index i, Index j) {
      return values(number, by_columns ? i + j * rows : i * columns + j);
    };
  }
  Stack<T> view() const {
    const auto flat = values.view();
    const Index step = flat.stride(1);
    return Stack<T>(flat.data(), Kokkos::LayoutStride(values.rows(), flat.stride(0), rows,
                                                      by_columns ? step : step * columns, columns,
                                                      by_columns ? step * rows : step));
  }
};

/// `multiply(alpha, as, bs, beta, cs)` must give exact products of whole numbers.
template <class T, class Multiply>
void check_batch(std::mt19937& random, Index count, Index m, Index n, Index k, Storage storage,
                 const Multiply& multiply) {
  const auto flip = [&] { return storage != Storage::row_major && random() % 3 == 0; };
  const bool by_columns[] = {flip(), flip(), flip()};
  const T alpha(2), beta(random() % 2 * 3);
  CAPTURE(count, m, n, k, storage, by_columns, beta);
  TestStack<T> as(count, m, k, storage, by_columns[0]), bs(count, k, n, storage, by_columns[1]);
  TestStack<T> cs(count, m, n, storage, by_columns[2]);
  as.values.randomise(random, true);
  bs.values.randomise(random, true);
  if (beta != T(0)) cs.values.randomise(random, true);
  const TestStack<T> before = cs;

  multiply(alpha, as.view(), bs.view(), beta, cs.view());
  CHECK(cs.values.download());
  Index wrong = 0;
  for (Index e = 0; e < count * m * n; e += 1 + k / 64 * 100) {
    const Index number = e / (m * n), i = e / n % m, j = e % n;
    Wide expected =
        widen(alpha) * reference_entry(as.matrix(number), bs.matrix(number), k, i, j).value;
    if (beta != T(0)) expected += widen(beta) * widen(before.matrix(number)(i, j));
    wrong += widen(cs.matrix(number)(i, j)) != expected;
  }
  CHECK(wrong == 0);
}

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
  const Index large = detail::runs_on_host<Exec> ? 70 : 390;  // These go to gemm one by one.
  check_batch<TestType>(random, 2, large, large, large, Storage::padded_rows, multiply);
}

TEMPLATE_TEST_CASE_SIG("interleaved products go to the lanes of a warp of any width", "",
                       ((int warp_size), warp_size), 32, 64) {
  using detail::strided_of;
  using Kernel =
      detail::BatchedKernel<detail::GemmBatch<float>, 4, 2, 1, warp_size, detail::Blocks::any>;
  const auto multiply = [](float alpha, const Stack<float>& as, const Stack<float>& bs, float beta,
                           const Stack<float>& cs) {
    const auto batch = detail::gemm_batch(alpha, strided_of<const float>(as),
                                          strided_of<const float>(bs), beta, strided_of<float>(cs));
    Kernel::launch(Exec(), batch.with_row_major_c(), "test");
  };
  std::mt19937 random(3);
  for (const Index count : {1, warp_size - 1, warp_size, warp_size + 1, 3 * warp_size + 5})
    check_batch<float>(random, count, 9, 5, 3, Storage::column_major, multiply);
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
      for (const Index k : {0, 5, 16})
        check_batch<T>(random, 7, k + 3, 12, k, static_cast<Storage>(storage), multiply);
    }
  }
}

}  // namespace
}  // namespace viewkit::test
