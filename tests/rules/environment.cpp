// A call from the host gives the same in any floating-point environment, and leaves that as it was.
#include <array>
#include <cfenv>
#include <cmath>
#include <sstream>

#include <catch2/generators/catch_generators.hpp>

#include "every_function.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace viewkit::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Catch::Matchers::ContainsSubstring;

constexpr int errors = FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO;

enum class Mode { usual, flush_to_zero, upward, traps };

void set_mode(Mode mode) {
  std::fesetenv(FE_DFL_ENV);
  if (mode == Mode::upward) std::fesetround(FE_UPWARD);
  if (mode == Mode::traps) feenableexcept(errors);
  if (mode != Mode::flush_to_zero) return;
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | 0x8040);
#else
  asm volatile("msr fpcr, %0" ::"r"(1UL << 24));
#endif
}

/// What a thread's modes do, and the errors that it has flagged.
std::array<int, 4> state() {
  const volatile float tiny = 1e-39F;
  return {std::fegetround(), fegetexcept(), tiny > 0, std::fetestexcept(errors)};
}

template <class Body>
void on_every_thread(const Body& body) {
  Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, Host().concurrency()).set_chunk_size(1), body);
  Host().fence();
}

/// Runs `work` with all the host's threads in that mode, and checks that they are so afterwards.
template <class Work>
void run_in(Mode mode, const Work& work) {
  std::vector<std::array<int, 4>> before(Host().concurrency()), after(before);
  set_mode(mode);  // LLVM's OpenMP undoes what the calling thread sets inside a region.
  on_every_thread([&](int thread) { set_mode(mode), before[thread] = state(); });
  const std::string error = error_of(work);
  on_every_thread([&](int thread) { after[thread] = state(), set_mode(Mode::usual); });
  set_mode(Mode::usual);
  CHECK(error.empty());
  CHECK(after == before);
}

TEST_CASE("every function gives the same bits under flush-to-zero, upward rounding and traps") {
  // Ordinary numbers, and ones whose products are subnormal, subnormal ones, and ones whose
  // products overflow.
  const double size = GENERATE(3.0, 1e-20, 1e-39, 1e20);
  for (const Call& call : every_function(Exec())) {
    CAPTURE(call.label, size);
    std::string expected;
    for (const Mode mode : {Mode::usual, Mode::flush_to_zero, Mode::upward, Mode::traps}) {
      CAPTURE(mode);
      call.refill(size);
      run_in(mode, call.run);
      if (mode == Mode::usual) expected = call.outcome();
      CHECK((call.outcome() == expected));
    }
  }
}

template <class T>
Kokkos::View<T*, Host> host_view(const std::vector<T>& values) {
  const Kokkos::View<T*, Host> view("view", values.size());
  std::copy(values.begin(), values.end(), view.data());
  return view;
}

TEST_CASE("subnormal numbers, rounding and squares that overflow, in any environment") {
  const Mode mode = GENERATE(Mode::flush_to_zero, Mode::upward, Mode::traps);
  const auto tiny = host_view<float>({1, 3e-39F, 1e-40F, 1}), b = host_view<float>({6e-39F});
  const auto wide = host_view<double>({0, 0, 0, 0}), inexact = host_view<double>({2.1});
  const auto whole = host_view<int>({0}), status = host_view<int>({1});
  const auto huge = host_view(std::vector(100, 1e20F));
  const Scratch folder;
  std::string text, report;
  MinMax<float> extremes{};
  float length = 0;
  long double loaded = 0;
  run_in(mode, [&] {
    text = to_string(Kokkos::subview(tiny, 2), {0, " ", 3, 1000, false, false});
    extremes = minmax(tiny);
    convert(wide, tiny);
    convert(whole, inexact);
    length = norm(huge);
    batched_solve(Kokkos::View<float***, Host>(&tiny(1), 1, 1, 1),
                  Kokkos::View<float**, Host>(b.data(), 1, 1), status);
    loaded = load_csv<Kokkos::View<long double*, Host>>(folder.write("a.csv", "0.3\n"))(0);
    std::ostringstream out;
    out << Tolerance::absolute(1e-310);
    report = out.str();
  });
  CHECK(text == "1e-40\n");
  CHECK((extremes.min == 1e-40F && extremes.min_index == 2));
  CHECK(wide(2) == double{1e-40F});
  CHECK(whole(0) == 2);
  CHECK(std::abs(length / 1e21 - 1) < 1e-6);
  CHECK((status(0) == 0 && std::abs(b(0) - 2) < 1e-5));
  CHECK(loaded == 0.3L);
  CHECK(report == "atol 1e-310");
}

TEST_CASE("the threads of Kokkos Kernels keep subnormal numbers too") {
  if (!has_gemm_path<float, Host>(GemmPath::kokkos_kernels))
    SKIP("GemmPath::kokkos_kernels, in a build without Kokkos Kernels");
  const Kokkos::View<float**, Host> a("a", 300, 300), c("c", 300, 300);
  fill(a, constant(0x1p-70F));
  run_in(Mode::flush_to_zero, [&] { gemm(1, a, a, 0, c, GemmPath::kokkos_kernels); });
  CHECK(compare(c, 300 * 0x1p-140F).ok());
}

TEST_CASE("flags that the caller has raised stay so") {
  std::feraiseexcept(FE_OVERFLOW | FE_DIVBYZERO);
  static_cast<void>(sum(host_view<float>({INFINITY, -INFINITY})));
  CHECK(std::fetestexcept(errors) == (FE_OVERFLOW | FE_DIVBYZERO));
  std::feclearexcept(errors);
}

// tests.cmake sets VIEWKIT_INSTRUCTION_SET for these two.

TEST_CASE("an unknown instruction set throws before any thread starts", "[.unknown_set]") {
  const Kokkos::View<float***, Host> as("as", 9000, 8, 8), cs("cs", 9000, 8, 8);
  CHECK_THROWS_WITH(batched_gemm(1, as, as, 0, cs), ContainsSubstring("is 'sse9', but must be"));
}

TEST_CASE("an instruction set may be named in capitals", "[.capital_set]") {
  CHECK(device_info(Host()).instruction_set == "portable");
}

}  // namespace
}  // namespace viewkit::test
