// The serial:: and team:: solves, in global and in scratch memory.
#include <viewkit/kernel_solve.hpp>

#include "checks.hpp"

namespace solve_test {

using viewkit::Diagonal, viewkit::Triangle;
using Member = Kokkos::TeamPolicy<>::member_type;

enum class Operation {
  lu,
  lu_solve,
  cholesky,
  cholesky_solve,
  triangular_solve,
  least_squares,
  pseudo_inverse
};

template <class T>
struct Kernel {
  using Matrix = Kokkos::View<T**, Kokkos::LayoutStride, Kokkos::AnonymousSpace>;

  Operation operation;
  Strided<T***> as;
  Strided<T***> bs;
  Strided<T***> xs;
  Strided<int**> pivots;
  Strided<int*> results;
  Triangle triangle = Triangle::lower;
  Diagonal diagonal = Diagonal::stored;
  bool is_adjoint = false;
  bool uses_scratch = false;

  KOKKOS_INLINE_FUNCTION static Matrix one(const Strided<T***>& stack, int i) {
    return Matrix(
        stack.data() + i * stack.stride(0),
        Kokkos::LayoutStride(stack.extent(1), stack.stride(1), stack.extent(2), stack.stride(2)));
  }
  KOKKOS_INLINE_FUNCTION auto operand(const Matrix& a) const {
    return is_adjoint ? viewkit::adjoint(a) : viewkit::transposed(viewkit::transposed(a));
  }

#define VIEWKIT_RUN(place, ...)                                                   \
  switch (operation) {                                                            \
    case Operation::lu: return place::lu(__VA_ARGS__, rows);                      \
    case Operation::lu_solve: return place::lu_solve(__VA_ARGS__, rows, b);       \
    case Operation::cholesky: return place::cholesky(__VA_ARGS__);                \
    case Operation::cholesky_solve: return place::cholesky_solve(__VA_ARGS__, b); \
    case Operation::pseudo_inverse: return place::pseudo_inverse(__VA_ARGS__, b); \
    default: return place::least_squares(__VA_ARGS__, b, one(xs, i));             \
  }

  KOKKOS_INLINE_FUNCTION int run(int i) const {
    const Matrix a = one(as, i), b = one(bs, i);
    const auto rows = Kokkos::subview(pivots, i, Kokkos::ALL);
    if (operation == Operation::triangular_solve)
      return viewkit::serial::triangular_solve(operand(a), b, triangle, diagonal);
    VIEWKIT_RUN(viewkit::serial, a)
  }

  KOKKOS_INLINE_FUNCTION int run(const Member& team, int i, const Matrix& a,
                                 const Matrix& b) const {
    const auto rows = Kokkos::subview(pivots, i, Kokkos::ALL);
    if (operation == Operation::triangular_solve)
      return viewkit::team::triangular_solve(team, operand(a), b, triangle, diagonal);
    VIEWKIT_RUN(viewkit::team, team, a)
  }

  KOKKOS_INLINE_FUNCTION static void copy(const Member& team, const Matrix& from,
                                          const Matrix& to) {
    const int columns = from.extent_int(1);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, static_cast<int>(from.size())), [&](int e) {
      to(e / columns, e % columns) = from(e / columns, e % columns);
    });
  }

  KOKKOS_INLINE_FUNCTION Matrix working_copy(const Member& team, const Matrix& x) const {
    if (!uses_scratch) return x;
    const Matrix own(static_cast<T*>(team.team_shmem().get_shmem_aligned(x.size() * sizeof(T), 16)),
                     Kokkos::LayoutStride(x.extent(0), 1, x.extent(1), x.extent(0)));
    copy(team, x, own);
    team.team_barrier();
    return own;
  }

  KOKKOS_INLINE_FUNCTION void operator()(int i) const { results(i) = run(i); }

  // The last thread reports, and nothing waits between the call and the reading of its results.
  KOKKOS_INLINE_FUNCTION void operator()(const Member& team) const {
    const int i = team.league_rank();
    const Matrix a = working_copy(team, one(as, i)), b = working_copy(team, one(bs, i));
    const int result = run(team, i, a, b);
    if (uses_scratch) {
      copy(team, a, one(as, i));
      copy(team, b, one(bs, i));
    }
    if (team.team_rank() + 1 == team.team_size())
      Kokkos::single(Kokkos::PerThread(team), [&] { results(i) = result; });
  }
};

/// The batched calls' arguments, for a kernel whose teams have this shape. 0 threads is serial::.
template <class T>
struct InKernel {
  static constexpr bool keeps_inputs = false;
  using Stack = Strided<T***>;

  int threads;
  int lanes;
  bool uses_scratch;

  /// Returns what the calls did.
  std::vector<int> launch(Kernel<T> kernel) const {
    const int count = kernel.as.extent_int(0);
    const Kokkos::View<int*> own("results", count);
    const Kokkos::View<T***> none("none", count, 1, 1);
    if (kernel.results.size() == 0) kernel.results = own;
    if (kernel.pivots.size() == 0)
      kernel.pivots = Strided<int**>(own.data(), Kokkos::LayoutStride(count, 1, 1, 1));
    if (kernel.bs.size() == 0) kernel.bs = none;
    kernel.uses_scratch = uses_scratch;
    if (threads == 0) {
      Kokkos::parallel_for(Kokkos::RangePolicy<>(0, count), kernel);
    } else {
      const std::size_t entries = uses_scratch ? (kernel.as.size() + kernel.bs.size()) / count : 0;
      const std::size_t bytes = entries * sizeof(T) + 64;
      Kokkos::TeamPolicy<Kokkos::LaunchBounds<128, 1>> policy(count, threads, lanes);
      Kokkos::parallel_for(policy.set_scratch_size(0, Kokkos::PerTeam(bytes)), kernel);
    }
    return download(own);
  }

  void lu(const Stack& as, const Strided<int**>& pivots, const Strided<int*>& status) const {
    launch({Operation::lu, as, {}, {}, pivots, statuses = status});
  }
  void lu_solve(const Stack& lus, const Strided<int**>& pivots, const Stack& bs) const {
    check_same_statuses(launch({Operation::lu_solve, lus, bs, {}, pivots, {}}));
  }
  void cholesky(const Stack& as, const Strided<int*>& status) const {
    launch({Operation::cholesky, as, {}, {}, {}, statuses = status});
  }
  void cholesky_solve(const Stack& ls, const Stack& bs) const {
    check_same_statuses(launch({Operation::cholesky_solve, ls, bs, {}, {}, {}}));
  }
  void triangular_solve(const Stack& as, bool is_adjoint, const Stack& bs,
                        const Strided<int*>& status, Triangle triangle, Diagonal diagonal) const {
    launch({Operation::triangular_solve, as, bs, {}, {}, status, triangle, diagonal, is_adjoint});
  }
  void least_squares(const Stack& as, const Stack& bs, const Stack& xs,
                     const Strided<int*>& ranks) const {
    launch({Operation::least_squares, as, bs, xs, {}, ranks});
  }

  void pseudo_inverse(const Stack& as, const Stack& xs, const Strided<int*>& ranks) const {
    launch({Operation::pseudo_inverse, as, xs, {}, {}, ranks});
  }

  /// A solve finds the status that its factorisation had.
  void check_same_statuses(const std::vector<int>& found) const {
    const Kokkos::View<int*> earlier("earlier", found.size());
    Kokkos::deep_copy(earlier, statuses);
    CHECK(found == download(earlier));
  }

  mutable Strided<int*> statuses = {};
};

TEMPLATE_TEST_CASE("solves inside a kernel", "", double, ComplexFloat) {
  using Shapes = std::vector<std::pair<int, int>>;
  const int pair = Exec().concurrency() % 2 == 0 ? 2 : 1;
  Random random(sizeof(TestType) + viewkit::detail::is_complex<TestType>);
  for (const auto& [threads, lanes] :
       viewkit::detail::runs_on_host<Exec>
           ? Shapes{{0, 1}, {1, 1}, {pair, 4}}
           : Shapes{{0, 1}, {96, 1}, {1, 32}, {8, 8}, {3, 4}, {40, 1}}) {
    for (int round = 0; round < 12; ++round) {
      const InKernel<TestType> calls{threads, lanes, round % 2 == 0};
      const int n = round == 1 ? 70 + threads : draw_side(1, 45, random);
      const int m = draw_side(1, 45, random);
      const int columns = round % 3 == 0 ? draw_side(2, 20, random) : 1;
      CAPTURE(threads, lanes, calls.uses_scratch);
      check_lu<TestType>(calls, n, 11, columns, random);
      check_cholesky<TestType>(calls, n, 11, columns, random);
      check_triangular<TestType>(calls, n, 4, columns, random);
      check_least_squares<TestType>(calls, m, n, 9, columns, random);
      check_least_squares<TestType>(calls, m, n, 9, identity_columns, random);
    }
  }
}

/// A thread's own arrays, behind Views with static extents.
struct FitLine {
  Kokkos::View<float*> out;

  KOKKOS_INLINE_FUNCTION void operator()(int) const {
    using Right = Kokkos::LayoutRight;
    float a[] = {1, 0, 1, 1, 1, 2}, b[] = {1, 3, 8}, x[2] = {};
    out(2) = viewkit::serial::least_squares(Kokkos::View<float[3][2], Right>(a),
                                            Kokkos::View<float[3]>(b), Kokkos::View<float[2]>(x));
    out(0) = x[0];
    out(1) = x[1];
  }
};

TEST_CASE("a line through three points, from static extents and vectors") {
  const Kokkos::View<float*> out("out", 3);
  Kokkos::parallel_for(1, FitLine{out});
  const std::vector<float> found = download(out);
  CHECK(std::abs(found[0] - 0.5) < 1e-5);
  CHECK(std::abs(found[1] - 3.5) < 1e-5);
  CHECK(found[2] == 2);
}

}  // namespace solve_test
