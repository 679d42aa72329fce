// The CUDA kernels under tunings that small batches would not otherwise meet.
#include <viewkit/cholesky.hpp>
#include <viewkit/lu.hpp>

#include "checks.hpp"
#include "cuda/solve/solver.hpp"

namespace solve_test {

namespace cuda = viewkit::detail::cuda;
namespace solve = viewkit::detail::solve;

/// Factors with its tuning, and solves as usual.
template <class T>
struct Tuned {
  cuda::SolveTuning tuning;

  void factor(solve::Method method, const Strided<T***>& as, const solve::Stack<int>& pivots,
              const Strided<int*>& status) const {
    const solve::Batch<T> batch{
        method, solve::Job::factor,     as.extent_int(0), solve::stack_of(as), {}, {},
        pivots, solve::stack_of(status)};
    const cuda::Solver<T> solver("test", batch, Exec().cuda_device(), tuning);
    REQUIRE(solver.fits());
    const Kokkos::View<char*> workspace("workspace", solver.workspace_bytes());
    solver.launch(workspace.data(), Exec().cuda_stream());
    Exec().fence();
  }

  void lu(const Strided<T***>& as, const Strided<int**>& pivots,
          const Strided<int*>& status) const {
    factor(solve::Method::lu, as, solve::stack_of(pivots), status);
  }
  void cholesky(const Strided<T***>& as, const Strided<int*>& status) const {
    factor(solve::Method::cholesky, as, {}, status);
  }
  void lu_solve(const Strided<T***>& lus, const Strided<int**>& pivots,
                const Strided<T***>& bs) const {
    viewkit::batched_lu_solve(lus, pivots, bs);
  }
  void cholesky_solve(const Strided<T***>& ls, const Strided<T***>& bs) const {
    viewkit::batched_cholesky_solve(ls, bs);
  }
};

TEMPLATE_TEST_CASE("any tuning gives right factors", "[kernels]", float, double) {
  Random random(sizeof(TestType));
  for (int round = 0; round < 40; ++round) {
    const int n = draw_side(1, 50, random);
    Tuned<TestType> calls;
    calls.tuning.solo_lu_bytes = calls.tuning.solo_cholesky_bytes = random() % 2 * 3000;
    calls.tuning.block_threads = 32 << random() % 5;
    calls.tuning.least_run_bytes = round % 2 * 4096;
    calls.tuning.dense_bytes = 40 * n * n * sizeof(TestType);  // So a batch has several parts.
    check_lu<TestType>(calls, n, 100, 1, random);
    check_cholesky<TestType>(calls, n, 100, 1, random);
  }
}

}  // namespace solve_test
