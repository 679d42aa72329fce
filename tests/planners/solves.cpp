// Every batch of small systems gets a kernel, whose operands share no shared memory.
#include <catch2/catch_template_test_macros.hpp>

#include <viewkit/detail/solve/least_squares.hpp>
#include <viewkit/detail/solve/svd.hpp>

#include "cuda/solve/solver.hpp"
#include "cuda/tuning/table.hpp"

#include "gpus.hpp"

namespace viewkit::test {
namespace {

using namespace detail;
using namespace detail::cuda;

TEMPLATE_TEST_CASE("a solve's plan fits the GPU", "", float, double, Complex<float>,
                   Complex<double>) {
  using T = TestType;
  std::mt19937 random(3);
  for (int draw = 0; draw < 3000; ++draw) {
    const DescribedGpu& gpu = gpus[draw % std::size(gpus)];
    const bool is_interleaved = random() % 2;
    const Index n = draw_size(random, 1, 40), m = draw_size(random, 1, 40),
                count = draw_size(random, 1, 1e6);
    CAPTURE(gpu.name, count, m, n, is_interleaved);
    const auto stack = [&](Index rows, Index columns, int bytes = sizeof(T)) -> solve::Operand {
      if (is_interleaved) return {nullptr, bytes, rows, columns, count, count * rows, {1}};
      return {nullptr, bytes, rows, columns, columns, 1, {rows * columns}};
    };
    const auto check = [&](const auto& batch) {
      using Algorithm = decltype(batch.algorithm);
      const auto plan =
          plan_solve(batch, SolveTraits::of(batch.algorithm), solve_table<Algorithm>().kernels,
                     gpu.shared_bytes, nearest_table(gpu.compute_capability).solves);
      REQUIRE(plan.has_value());
      const BlockLayout& all = plan->block;
      CHECK(plan->shared_bytes <= gpu.shared_bytes);
      CHECK(all.problems * all.group <= most_row_threads);
      CHECK(all.problems * all.group % 32 == 0);
      int end = 0;
      for (int number = 0; number < solve::most_operands; ++number) {
        const SharedLayout& layout = all.at[number];
        if (layout.rows * layout.columns == 0) continue;
        CHECK((batch.at[number].shares_place || end <= layout.offset));
        const int last = (all.problems - 1) * layout.step + (layout.rows - 1) * layout.pitch;
        end =
            std::max(end, layout.offset + (last + layout.columns) * batch.at[number].element_bytes);
      }
      CHECK((end <= all.scratch_offset && all.scratch_offset <= plan->shared_bytes));
    };

    const solve::BatchShape shape{1, {count}};
    const solve::Operand square = stack(n, n), status = stack(1, 1, sizeof(int));
    const Index sides = draw_size(random, 1, 8), k = std::min(m, n);
    const solve::Operand us = stack(m, k), vs = stack(n, k),
                         values = stack(k, 1, sizeof(RealOf<T>));
    check(solve::Systems<T>::batch(shape, static_cast<solve::Method>(random() % 2),
                                   solve::Job::solve, square, stack(n, draw_size(random, 1, 200)),
                                   {}, status));
    check(solve::LeastSquares<T>::batch(shape, stack(m, n), stack(m, sides), stack(n, sides),
                                        status, 0));
    check(solve::Svd<T>::batch(shape, stack(m, n), values, &us, &vs, status));
  }
}

}  // namespace
}  // namespace viewkit::test
