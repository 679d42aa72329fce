// The batched factorisations, on drawn sizes and layouts.
#include "batched.hpp"

namespace solve_test {

/// Calls check(m, n, count) for the sizes on both sides of each kernel's limit, and for drawn ones.
/// A few matrices take other ways than many.
template <class Check>
void for_shapes(Random& random, const Check& check) {
  for (int n = 1; n <= 10; ++n) {
    for (int round = 0; round < (n <= 4 ? 4 : 1); ++round) check(n, n, 130 + random() % 70);
  }
  for (const int n : {16, 33}) check(n, n, 37);
  for (int round = 0; round < 12; ++round) {
    const int m = draw_side(1, 50, random), n = draw_side(1, 40, random);
    check(m, n, round % 4 == 0 ? 1 : 35);
  }
  check(66, 64, 17);
}

template <class T>
Random seeded(int test) {
  return Random(test + sizeof(T) + viewkit::detail::is_complex<T>);
}

TEMPLATE_TEST_CASE("batched_eigh", "[paths]", VIEWKIT_FOUR_TYPES) {
  Random random = seeded<TestType>(600);
  for_shapes(random,
             [&](int, int n, Index count) { check_eigh<TestType>(Batched(), n, count, random); });
}

TEMPLATE_TEST_CASE("batched_svd and batched_polar", "[paths]", VIEWKIT_FOUR_TYPES) {
  Random random = seeded<TestType>(700);
  for_shapes(random, [&](int m, int n, Index count) {
    check_svd<TestType>(Batched(), m, n, count, random);
    if (m == n) check_polar<TestType>(Batched(), n, count, random);
  });
  check_svd<TestType>(Batched(), 3, 3000, 17, random);
}

TEMPLATE_TEST_CASE("batched_qr and batched_apply_q", "[paths]", VIEWKIT_FOUR_TYPES) {
  Random random = seeded<TestType>(800);
  for_shapes(random, [&](int m, int n, Index count) {
    check_qr<TestType>(Batched(), m, n, count, random() % 2 == 0 ? 1 : draw_side(2, 20, random),
                       random);
  });
}

TEST_CASE("factorisations that no GPU's shared memory holds") {
  Random random(900);
  check_eigh<ComplexDouble>(Batched(), 125, 3, random);
  check_svd<ComplexDouble>(Batched(), 200, 40, 9, random);
  check_qr<ComplexDouble>(Batched(), 30, 500, 3, 2, random);
}

// On a GPU, these are not aligned enough for the tuned kernels.
TEST_CASE("factorisations of std::complex") {
  Random random(1000);
  for (const int n : {3, 21}) check_eigh<std::complex<float>>(Batched(), n, 40, random);
}

}  // namespace solve_test
