// The CUDA kernels under tunings that small batches would not otherwise meet.
#include "batched.hpp"
#include "cuda/solve/solver.hpp"

namespace solve_test {

namespace cuda = viewkit::detail::cuda;
namespace solve = viewkit::detail::solve;
using solve::input, solve::output, solve::Side;

/// Factors with its tuning, and solves as usual.
template <class T>
struct Tuned : Batched {
  using Stack = Strided<T***>;
  using Scalar = viewkit::detail::KernelElementOf<Stack>;

  cuda::SolveTuning tuning = cuda::solve_tuning(Exec().cuda_device());

  template <class Batch>
  void run(Batch batch) const {
    batch.merge_axes();
    const cuda::Solver solver("test", batch, Exec().cuda_device(), tuning);
    REQUIRE(solver.fits());
    const Kokkos::View<char*> workspace("workspace", solver.workspace_bytes());
    solver.launch(workspace.data(), Exec().cuda_stream());
    Exec().fence();
  }
  /// The shape of the batch, and the operands.
  template <class... Arguments>
  static auto operands_of(const Arguments&... arguments) {
    const Exec exec;
    const solve::BatchedCall call(exec, "test", arguments...);
    return std::apply([&](const auto&... all) { return std::tuple(call.shape, all...); },
                      call.operands);
  }

  void lu(const Stack& as, const Strided<int**>& pivots, const Strided<int*>& status) const {
    const auto [shape, a, p, s] =
        operands_of(output("As", as, Side::n, Side::n), output("pivots", pivots, Side::n),
                    output("status", status));
    run(solve::Systems<Scalar>::batch(shape, solve::Method::lu, solve::Job::factor, a, {}, p, s));
  }
  void cholesky(const Stack& as, const Strided<int*>& status) const {
    const auto [shape, a, s] =
        operands_of(output("As", as, Side::n, Side::n), output("status", status));
    run(solve::Systems<Scalar>::batch(shape, solve::Method::cholesky, solve::Job::factor, a, {}, {},
                                      s));
  }
  void polar(const Stack& as, const Stack& qs, const Stack& ps, const Strided<int*>& status) const {
    const auto [shape, a, q, p, s] =
        operands_of(input("As", as, Side::n, Side::n), output("Qs", qs, Side::n, Side::n),
                    output("Ps", ps, Side::n, Side::n), output("status", status));
    run(solve::Svd<Scalar>::polar(shape, a, q, p, s));
  }
  void pseudo_inverse(const Stack& as, const Stack& xs, const Strided<int*>& ranks) const {
    const auto [shape, a, x, r] =
        operands_of(input("As", as, Side::m, Side::n), output("Xs", xs, Side::n, Side::m),
                    output("ranks", ranks));
    run(solve::PseudoInverse<Scalar>::batch(shape, a, x, r, viewkit::automatic));
  }
};

TEMPLATE_TEST_CASE("any tuning gives right factors", "[kernels]", float, double) {
  Random random(sizeof(TestType));
  for (int round = 0; round < 40; ++round) {
    const int n = draw_side(1, 50, random);
    Tuned<TestType> calls;
    calls.tuning.one_thread_lu_bytes = calls.tuning.one_thread_cholesky_bytes = random() % 2 * 3000;
    calls.tuning.block_threads = 32 << random() % 5;
    calls.tuning.least_run_bytes = round % 2 * 4096;
    calls.tuning.dense_bytes = 40 * n * n * sizeof(TestType);  // So a batch has several parts.
    check_lu<TestType>(calls, n, 100, 1, random);
    check_cholesky<TestType>(calls, n, 100, 1, random);
    calls.tuning.one_thread_bytes = round % 3 * 1000;
    calls.tuning.entries_for_thread = calls.tuning.entries_for_iterating_thread = 2 << round % 8;
    if (n > 24) continue;
    check_polar<TestType>(calls, n, 100, random);
    check_least_squares<TestType>(calls, draw_side(1, 50, random), n, 100, identity_columns,
                                  random);
  }
}

}  // namespace solve_test
