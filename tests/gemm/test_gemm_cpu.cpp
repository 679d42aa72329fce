// The edges of the CPU GEMM's tiles, cache blocks and parts. Entries are small integers, so every
// product is exact in any order of summation.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <random>
#include <set>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include <viewkit/detail/gemm/cpu.hpp>
#include <viewkit/device.hpp>

namespace {

using viewkit::detail::GemmProblem;
using viewkit::detail::Index;
using viewkit::detail::Matrix;
using viewkit::detail::cpu::BlockedPlan;
using viewkit::detail::cpu::Extents;
using Random = std::mt19937;

enum class Layout { rows, columns, scattered };

template <class T>
T scalar(int real, int imaginary) {
  if constexpr (std::is_floating_point_v<T>) {
    return T(real);
  } else {
    return T(real, imaginary);
  }
}

template <class T>
T conjugate_if(bool wanted, T value) {
  if constexpr (!std::is_floating_point_v<T>) {
    if (wanted) return std::conj(value);
  }
  return value;
}

/// A random matrix with NaN in its gaps. Its storage ends with its last element.
template <class T>
struct Operand {
  std::vector<T> storage;
  Matrix<T> matrix;

  Operand(Index rows, Index columns, Layout layout, Random& random) {
    const Index padding = random() % 3;
    matrix = layout == Layout::rows      ? Matrix<T>{nullptr, rows, columns, columns + padding, 1}
             : layout == Layout::columns ? Matrix<T>{nullptr, rows, columns, 1, rows + padding}
                                         : Matrix<T>{nullptr, rows, columns, 2 * columns + 1, 2};
    storage.assign((rows - 1) * matrix.row_stride + (columns - 1) * matrix.column_stride + 1,
                   std::numeric_limits<float>::quiet_NaN());
    matrix.data = storage.data();
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < columns; ++j) {
        const auto bits = static_cast<int>(random() % 64);
        matrix(i, j) = scalar<T>(bits % 8 - 4, bits / 8 - 4);
      }
    }
  }

  Matrix<const T> input() const {
    return {matrix.data, matrix.rows, matrix.columns, matrix.row_stride, matrix.column_stride};
  }
};

/// Runs the workers one by one, last first, in a workspace of NaN, and checks that they stay in it.
template <class T>
void run(const GemmProblem<T>& problem, const BlockedPlan& plan) {
  constexpr std::size_t margin = 256;
  std::vector<char> memory(plan.workspace_bytes() + margin, '\xff');
  viewkit::detail::cpu::GemmJob<T> job{problem, plan, memory.data()};
  for (Index worker = plan.workers; worker-- > 0;) multiply_parts(job, worker);
  for (Index worker = plan.workers; plan.splits > 0 && worker-- > 0;) add_partial_sums(job, worker);
  REQUIRE(std::count(memory.end() - margin, memory.end(), '\xff') == margin);
}

template <class T>
void multiply_plainly(const GemmProblem<T>& problem) {
  for (Index i = 0; i < problem.m(); ++i) {
    for (Index j = 0; j < problem.n(); ++j) {
      T sum = 0;
      for (Index p = 0; p < problem.k(); ++p) {
        sum += conjugate_if(problem.conjugate_a, problem.a(i, p)) *
               conjugate_if(problem.conjugate_b, problem.b(p, j));
      }
      T& entry = problem.c(i, j);
      entry = problem.alpha * sum + (problem.beta == T(0) ? T(0) : problem.beta * entry);
    }
  }
}

/// Checks one product, with layouts, factors and conjugations drawn at random.
template <class T>
BlockedPlan check_product(const Extents& size, int threads, Random& random) {
  const auto layout = [&] { return static_cast<Layout>(random() % 5 / 2); };
  const Layout layouts[] = {layout(), layout(), layout()};
  const T factors[] = {T(0), T(1), T(-2), scalar<T>(3, -1)};
  const T alpha = factors[1 + random() % 3];
  const T beta = factors[random() % 4];
  CAPTURE(size.m, size.n, size.k, threads, layouts, alpha, beta);

  const Operand<T> a(size.m, size.k, layouts[0], random);
  const Operand<T> b(size.k, size.n, layouts[1], random);
  Operand<T> c(size.m, size.n, layouts[2], random);
  if (beta == T(0)) std::fill(c.storage.begin(), c.storage.end(), std::nanf(""));
  GemmProblem<T> problem{alpha,    a.input(),         b.input(),        beta,
                         c.matrix, random() % 2 == 0, random() % 2 == 0};
  std::vector<T> expected = c.storage;
  const BlockedPlan plan = viewkit::detail::cpu::plan_gemm(problem, threads);
  REQUIRE(plan.workers <= threads);
  run(problem, plan);

  problem.c.data = expected.data();
  multiply_plainly(problem);
  const auto same = [](T x, T y) { return x == y || (x != x && y != y); };
  REQUIRE(std::equal(expected.begin(), expected.end(), c.storage.begin(), same));
  return plan;
}

/// Any number of threads gives each row the bits that it has alone.
template <class T>
BlockedPlan check_in_order(const Extents& size, int threads, Random& random) {
  const auto layout = [&] { return static_cast<Layout>(random() % 5 / 2); };
  Operand<T> a(size.m, size.k, layout(), random);
  const Operand<T> b(size.k, size.n, layout(), random);
  Operand<T> c(size.m, size.n, layout(), random);
  for (T& x : a.storage) x /= T(3);
  GemmProblem<T> problem{T(-2),    a.input(), b.input(), T(random() % 2),
                         c.matrix, false,     false,     true};
  CAPTURE(size.m, size.n, size.k, threads, problem.beta);
  std::vector<T> expected = c.storage;
  const BlockedPlan plan = viewkit::detail::cpu::plan_gemm(problem, threads);
  run(problem, plan);

  problem.c.data = expected.data();
  for (Index i = 0; i < size.m; ++i) {
    GemmProblem<T> row = problem;
    row.a = problem.a.block(i, 0, 1, size.k);
    row.c = problem.c.block(i, 0, 1, size.n);
    run(row, viewkit::detail::cpu::plan_gemm(row, 1));
  }
  REQUIRE(std::memcmp(expected.data(), c.storage.data(), expected.size() * sizeof(T)) == 0);
  return plan;
}

/// The plan for operands that exist only as shapes. A is column-major, so that it is packed.
template <class T>
BlockedPlan plan_for(const Extents& size, int threads) {
  const auto [m, n, k] = size;
  const GemmProblem<T> problem{
      1, {nullptr, m, k, 1, m}, {nullptr, k, n, n, 1}, 0, {nullptr, m, n, n, 1}};
  return viewkit::detail::cpu::plan_gemm(problem, threads);
}

#ifdef __x86_64__
TEST_CASE("tests that name no instruction set run on AVX-512") {
  if (!__builtin_cpu_supports("avx512vl")) SKIP("the kernels for avx512, which this CPU lacks");
  CHECK(viewkit::detail::host_info().instruction_set == "avx512");
}
#endif

}  // namespace

#define VIEWKIT_SCALARS float, double, std::complex<float>, std::complex<double>

TEMPLATE_TEST_CASE("every register tile is right", "[gemm_cpu]", VIEWKIT_SCALARS) {
  Random random(1);
  for (Index m = 1; m <= 9; ++m) {
    for (Index n = 1; n <= 66; ++n) {
      for (const Index k : {1, 17, 200}) check_product<TestType>({m, n, k}, 1, random);
    }
  }
}

TEMPLATE_TEST_CASE("products around the size of a cache block are right", "[gemm_cpu]",
                   VIEWKIT_SCALARS) {
  Random random(2);
  const Extents block = plan_for<TestType>({1 << 20, 1 << 20, 1 << 20}, 1).block;
  for (const Index blocks : {1, 2}) {
    for (const Index step : {-1, 0, 1, 16}) {
      check_product<TestType>({blocks * block.m + step, 5, 70}, 1, random);
      check_product<TestType>({3, blocks * block.n + step, block.k}, 1, random);
      check_product<TestType>({31, 67, blocks * block.k + step}, 1, random);
    }
  }
  const Extents size{26, block.n + 1, 2 * block.k};
  const BlockedPlan plan = check_product<TestType>(size, 1, random);
  CHECK(plan.block.n < size.n);
  CHECK(plan.block.k < size.k);
}

TEMPLATE_TEST_CASE("every way to share a product among threads is right", "[gemm_cpu]",
                   VIEWKIT_SCALARS) {
  Random random(3);
  for (const int threads : {2, 3, 7, 16, 61}) {
    CHECK(check_product<TestType>({8001, 16, 16}, threads, random).parts.m > 1);
    CHECK(check_product<TestType>({16, 8001, 16}, threads, random).parts.n > 1);
    CHECK(check_product<TestType>({7, 3, 30001}, threads, random).parts.k > 1);
    check_product<TestType>({97, 131, 150}, threads, random);
    check_product<TestType>({17, 70, 2500}, threads, random);
  }
}

TEMPLATE_TEST_CASE("drawn thin products are right", "[gemm_cpu]", VIEWKIT_SCALARS) {
  Random random(6);
  const auto side = [&](double most) {
    return static_cast<Index>(std::pow(most + 1, std::uniform_real_distribution<>()(random)));
  };
  int by_dots = 0;
  for (int draw = 0; draw < 400; ++draw) {
    Index sides[] = {side(24), 10 * side(20), 20 * side(150)};
    std::shuffle(sides, sides + 3, random);
    by_dots +=
        check_product<TestType>({sides[0], sides[1], sides[2]}, draw % 2 == 0 ? 1 : 16, random)
            .by_dots;
  }
  CHECK(by_dots > 10);
}

TEST_CASE("spare parts are each multiplied once", "[gemm_cpu]") {
  Random random(5);
  for (const int threads : {2, 3}) {
    const BlockedPlan plan = check_product<float>({3100, 257, 256}, threads, random);
    CHECK(plan.part_count() > plan.workers);
  }
}

TEMPLATE_TEST_CASE("a reproducible product has the same bits however it is cut up", "[gemm_cpu]",
                   VIEWKIT_SCALARS) {
  Random random(7);
  std::set<Index> splits;
  const Extents sizes[] = {
      {3, 5, 600000}, {9, 20, 40000}, {30, 40, 3000}, {70, 200, 600}, {2, 900, 1100}};
  for (const Extents& size : sizes) {
    for (const int threads : {3, 16})
      splits.insert(check_in_order<TestType>(size, threads, random).split_terms);
  }
  CHECK(splits.size() == 3);  // None, chains and groups.
}

TEST_CASE("sums that outgrow their buffer are carried in pieces", "[gemm_cpu]") {
  Random random(8);
  const Operand<float> a(150, 1100, Layout::rows, random), b(1100, 210, Layout::rows, random);
  Operand<float> c(150, 210, Layout::rows, random);
  GemmProblem<float> problem{1, a.input(), b.input(), 2, c.matrix, false, false, true};
  std::vector<float> expected = c.storage;
  viewkit::detail::cpu::multiply_alone(problem);
  problem.c.data = expected.data();
  multiply_plainly(problem);
  CHECK(std::memcmp(expected.data(), c.storage.data(), expected.size() * sizeof(float)) == 0);
}

TEMPLATE_TEST_CASE("the workspace is bounded, and none is needed for small products", "[gemm_cpu]",
                   VIEWKIT_SCALARS) {
  for (const Index m : {1, 300, 1 << 20}) {
    for (const Index n : {1, 300, 1 << 20}) {
      for (const Index k : {1, 300, 1 << 30}) {
        CHECK(plan_for<TestType>({m, n, k}, 16).worker_bytes() <= 7 << 20);
      }
    }
  }
  if (std::is_floating_point_v<TestType>) {
    CHECK(plan_for<TestType>({32, 32, 32}, 1).workspace_bytes() == 0);
  }
}

TEST_CASE("the bits do not depend on which threads run the parts", "[gemm_cpu]") {
  constexpr Index n = 16;
  constexpr Index k = 50000;
  Random random(4);
  std::vector<float> entries(n * k);
  for (float& entry : entries) entry = std::uniform_real_distribution<float>(-1, 1)(random);
  const auto problem = [&](std::vector<float>& c) {
    c.resize(n * n);
    return GemmProblem<float>{
        1, {entries.data(), n, k, k, 1}, {entries.data(), k, n, n, 1}, 0, {c.data(), n, n, n, 1}};
  };

  const Kokkos::DefaultHostExecutionSpace host;
  const int threads = host.concurrency();
  std::vector<float> expected;
  run(problem(expected), viewkit::detail::cpu::plan_gemm(problem(expected), threads));
  CHECK(expected[0] != 0);

  std::vector<float> result;
  viewkit::detail::gemm_cpu(host, problem(result));
  CHECK(result == expected);
}
