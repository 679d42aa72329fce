// The batched solves, on drawn sizes and layouts.
#include "batched.hpp"

namespace solve_test {

/// Calls check(n, count, columns) for the sizes on both sides of each kernel's limit, for drawn
/// ones, and for one that no GPU's shared memory holds. A few matrices take other ways than many.
template <class T, class Check>
void for_sizes(Random& random, const Check& check) {
  const auto columns = [&] { return random() % 2 == 0 ? 1 : draw_side(2, 40, random); };
  for (int n = 1; n <= 18; ++n) check(n, 130 + random() % 70, columns());
  for (const int n : {32, 33, 65}) check(n, 37, columns());
  for (int round = 0; round < 8; ++round) {
    const int n = draw_side(2, 100, random);
    check(n, draw_side(1, 40, random), columns());
  }
  check(static_cast<int>(std::sqrt((230 << 10) / sizeof(T))), 2, 2);
}

template <class T>
void check_solve(int n, Index count, int columns, Random& random) {
  CAPTURE(n, count, columns);
  const Problems<T> problems = square_problems<T>(n, random);
  const std::vector<Dense> bs = problems.right_sides(columns, random);
  const Round<T> as(problems.matrices, count, random), xs(bs, count, random);
  const Ints status(count, 1, random);

  if (columns == 1) {
    viewkit::batched_solve(as.view(), Kokkos::subview(xs.view(), Kokkos::ALL, Kokkos::ALL, 0),
                           status.first_column());
  } else {
    viewkit::batched_solve(as.view(), xs.view(), status.first_column());
  }
  problems.check_statuses(status);
  problems.check_solutions(xs.read(), bs[0]);
  CHECK(as.is_unchanged());
}

TEMPLATE_TEST_CASE("batched_lu and its solve", "[paths]", VIEWKIT_FOUR_TYPES) {
  Random random(sizeof(TestType) + viewkit::detail::is_complex<TestType>);
  for_sizes<TestType>(random, [&](int n, Index count, int columns) {
    check_lu<TestType>(Batched(), n, count, columns, random);
  });
}

TEMPLATE_TEST_CASE("batched_solve and batched_inverse", "", VIEWKIT_FOUR_TYPES) {
  Random random(100 + sizeof(TestType) + viewkit::detail::is_complex<TestType>);
  for_sizes<TestType>(random, [&](int n, Index count, int columns) {
    check_solve<TestType>(n, count, columns, random);
    check_inverse<TestType>(Batched(), n, count, random);
  });
}

TEMPLATE_TEST_CASE("batched_cholesky and its solve", "[paths]", VIEWKIT_FOUR_TYPES) {
  Random random(200 + sizeof(TestType) + viewkit::detail::is_complex<TestType>);
  for_sizes<TestType>(random, [&](int n, Index count, int columns) {
    check_cholesky<TestType>(Batched(), n, count, columns, random);
  });
}

TEMPLATE_TEST_CASE("batched triangular and transposed solves, and determinants", "[paths]",
                   VIEWKIT_FOUR_TYPES) {
  Random random(250 + sizeof(TestType) + viewkit::detail::is_complex<TestType>);
  for_sizes<TestType>(random, [&](int n, Index count, int columns) {
    check_triangular<TestType>(Batched(), n, count, columns, random);
    check_determinant<TestType>(Batched(), n, count, random);
    if (n <= 65) check_turned_lu_solve<TestType>(Batched(), n, count, columns, random);
  });
}

TEMPLATE_TEST_CASE("batched_least_squares and batched_pseudo_inverse", "[paths]",
                   VIEWKIT_FOUR_TYPES) {
  Random random(300 + sizeof(TestType) + viewkit::detail::is_complex<TestType>);
  for (int round = 0; round < 40; ++round) {
    const int m = draw_side(1, 80, random), n = draw_side(1, 80, random);
    const int columns = round % 2 == 0 ? 1 : draw_side(2, 40, random);
    check_least_squares<TestType>(Batched(), m, n, m * n < 300 ? 75 : 9, columns, random);
    check_least_squares<TestType>(Batched(), m, n, 19, identity_columns, random);
  }
  check_least_squares<TestType>(Batched(), 2000, 30, 2, 1, random);
}

TEST_CASE("the largest tuned size, in many layouts") {
  Random random(400);
  check_lu<double>(Batched(), 128, 33, 1, random);
  check_cholesky<float>(Batched(), 128, 33, 1, random);
  check_lu<float>(Batched(), viewkit::detail::solve::CpuTuning::most_lane_side, 17, 1, random);
}

// On a GPU, these are not aligned enough for the tuned kernels.
TEST_CASE("std::complex") {
  Random random(500);
  for (const int n : {3, 21}) {
    check_lu<std::complex<float>>(Batched(), n, 40, 2, random);
    check_cholesky<std::complex<float>>(Batched(), n, 40, 2, random);
    check_least_squares<std::complex<float>>(Batched(), n + 2, n, 40, 2, random);
  }
}

}  // namespace solve_test
