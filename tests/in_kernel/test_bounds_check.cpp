// With Kokkos's bounds checks, extents that disagree in a kernel abort with the function's name.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/viewkit.hpp>

namespace viewkit::test {
namespace {

/// What the call writes to stderr in a process of its own, if it aborts.
std::string abort_message(const std::function<void()>& call) {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGABRT, [](int) { _exit(1); });
    dup2(ends[1], STDERR_FILENO);
    call();
    _exit(0);
  }
  close(ends[1]);
  std::string message;
  for (char letter; read(ends[0], &letter, 1) == 1;) message += letter;
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0 ? "it returns" : message;
}

#define VIEWKIT_CHECK_ABORTS(function, ...)                         \
  CHECK_THAT(abort_message([&] { serial::function(__VA_ARGS__); }), \
             Catch::Matchers::ContainsSubstring("viewkit::serial::" #function ","))

TEST_CASE("extents that are known only at run time are checked") {
  using Matrix = Kokkos::View<double**, Kokkos::HostSpace>;
  using Vector = Kokkos::View<double*, Kokkos::HostSpace>;
  const Matrix wide("wide", 2, 3), tall("tall", 3, 2), square("square", 2, 2);
  const Vector two("two", 2), three("three", 3);
  int pivot[1], pivots[4] = {};

  VIEWKIT_CHECK_ABORTS(copy, wide, tall);
  VIEWKIT_CHECK_ABORTS(axpby, 1, transposed(tall), 0, square);
  VIEWKIT_CHECK_ABORTS(dot, two, three);
  VIEWKIT_CHECK_ABORTS(gemv, 1, wide, three, 0, three);
  VIEWKIT_CHECK_ABORTS(gemm, 1, wide, wide, 0, square);
  VIEWKIT_CHECK_ABORTS(gemm, 1, wide, tall, 0, wide);
  VIEWKIT_CHECK_ABORTS(apply_matrix, 1, wide, tall, along(1), 0, square);
  VIEWKIT_CHECK_ABORTS(apply_matrix, 1, wide, tall, along(2), 0, square);
  VIEWKIT_CHECK_ABORTS(lu, square, pivot);
  VIEWKIT_CHECK_ABORTS(lu_solve, square, pivots, three);
  VIEWKIT_CHECK_ABORTS(cholesky, wide);
  VIEWKIT_CHECK_ABORTS(cholesky_solve, square, tall);
  VIEWKIT_CHECK_ABORTS(triangular_solve, wide, two, Triangle::lower);
  VIEWKIT_CHECK_ABORTS(least_squares, tall, three, three);
  VIEWKIT_CHECK_ABORTS(pseudo_inverse, tall, square);
  VIEWKIT_CHECK_ABORTS(determinant, tall);
  VIEWKIT_CHECK_ABORTS(qr, tall, three);
  VIEWKIT_CHECK_ABORTS(apply_q, adjoint(tall), two, square);
  VIEWKIT_CHECK_ABORTS(eigh, square, two, wide);

  CHECK("it returns" == abort_message([&] {
          serial::copy(wide, transposed(tall));
          serial::gemm(1, wide, tall, 0, square);
          serial::apply_matrix(1, wide, tall, along(0), 0, square);
          serial::lu(square, pivots);
          serial::least_squares(tall, three, two);
        }));
}

}  // namespace
}  // namespace viewkit::test
