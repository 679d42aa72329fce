// Every batch of small systems gets a kernel, whose operands share no shared memory.
#include <catch2/catch_template_test_macros.hpp>

#include "cuda/solve/solver.hpp"

#include "gpus.hpp"

namespace viewkit::test {
namespace {

using namespace detail;
using namespace detail::cuda;

template <class T>
solve::Stack<T> dense_stack(Index count, Index rows, Index columns, bool is_interleaved) {
  if (is_interleaved) return {{nullptr, rows, columns, count, count * rows}, 1};
  return {{nullptr, rows, columns, columns, 1}, rows * columns};
}

TEMPLATE_TEST_CASE("a solve's plan fits the GPU", "", float, double, Complex<float>,
                   Complex<double>) {
  using T = TestType;
  std::mt19937 random(3);
  for (int draw = 0; draw < 3000; ++draw) {
    const Gpu& gpu = gpus[draw % std::size(gpus)];
    const auto method = static_cast<solve::Method>(random() % 3);
    const bool is_square = method != solve::Method::least_squares, is_interleaved = random() % 2;
    const int n = draw_size(random, 64), m = is_square ? n : draw_size(random, 64);
    const int count = draw_size(random, 1e6), sides = draw_size(random, is_square ? 200 : 8);
    CAPTURE(gpu.name, method, count, m, n, sides, is_interleaved);
    const auto stack = [&](Index rows, Index columns) {
      return dense_stack<T>(count, rows, columns, is_interleaved);
    };
    const solve::Batch<T> batch{method,      solve::Job::solve, count,
                                stack(m, n), stack(m, sides),   stack(n, sides)};
    const auto plan = plan_solve(batch, solve_table<T>().kernels, gpu.block_bytes, {});
    REQUIRE(plan.has_value());

    const Shelves& all = plan->shelves;
    CHECK(plan->shared_bytes <= gpu.block_bytes);
    CHECK(all.problems * all.group <= (all.group == 1 ? most_solo_threads : most_group_threads));
    CHECK(all.problems * all.group % 32 == 0);
    const auto end_of = [&](const Shelf& shelf, int element_bytes) {
      const int last = (all.problems - 1) * shelf.step + (shelf.rows - 1) * shelf.pitch;
      return shelf.offset + (last + shelf.columns) * element_bytes;
    };
    CHECK(end_of(all.a, sizeof(T)) <= all.b.offset);
    if (!is_square) CHECK(end_of(all.b, sizeof(T)) <= all.x.offset);
    CHECK(end_of(all.x, sizeof(T)) <= all.pivots.offset);
    if (method == solve::Method::lu) CHECK(end_of(all.pivots, sizeof(int)) <= plan->shared_bytes);
  }
}

}  // namespace
}  // namespace viewkit::test
