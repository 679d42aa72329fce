#include <chrono>
#include <ctime>
#include <sstream>
#include <thread>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/error.hpp>
#include <viewkit/timer.hpp>

using Catch::Matchers::ContainsSubstring;
using viewkit::Measurement;
using viewkit::MeasureOptions;

// Only lower bounds and comparisons are checked, which a busy machine cannot break.

/// A kernel that lasts at least this long.
struct Wait {
  long long nanoseconds;

  KOKKOS_FUNCTION void operator()(int) const {
    for (const long long start = now(); now() - start < nanoseconds;) {
    }
  }
  KOKKOS_FUNCTION static long long now() {
#ifdef __CUDA_ARCH__
    long long time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
#elif defined(__HIP_DEVICE_COMPILE__)
    return 10 * static_cast<long long>(__builtin_amdgcn_s_memrealtime());  // At most 100 MHz.
#else
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
  }
};

namespace {

/// Reports given times, so that the statistics are known.
class ScriptedStopwatch : public viewkit::detail::Stopwatch {
 public:
  explicit ScriptedStopwatch(std::vector<double> times) : times_(std::move(times)) {}
  void start() override { log += '['; }
  void stop() override { log += ']', ++runs_; }
  double seconds() const override { return times_[(runs_ - 1) % times_.size()]; }
  std::size_t cache_bytes() const override { return 0; }
  double theoretical_bandwidth() const override { return 4e12; }

  Measurement measure(const MeasureOptions& options) {
    return viewkit::detail::measure(*this, [&] { log += 'r'; }, [&] { log += 'f'; }, options);
  }

  std::string log;

 private:
  std::vector<double> times_;
  std::size_t runs_ = 0;
};

}  // namespace

TEST_CASE("Timer counts the kernels inside the region, and not those queued before") {
  Kokkos::parallel_for(1, Wait{0});
  viewkit::Timer timer;
  double empty = 1;
  for (int attempt = 0; attempt < 5 && empty > 0.005; ++attempt) {
    Kokkos::parallel_for(1, Wait{50'000'000});
    timer.start();
    timer.stop();
    empty = timer.seconds();
  }
  CHECK(empty <= 0.005);

  Kokkos::Timer around;
  timer.start();
  Kokkos::parallel_for(1, Wait{50'000'000});
  timer.stop();
  const double seconds = timer.seconds();
  CHECK(seconds >= 0.0495);
  CHECK(seconds <= 1.01 * around.seconds());
}

TEST_CASE("CpuTimer counts work and not sleep") {
  using namespace std::chrono_literals;
  std::this_thread::sleep_for(200ms);  // Idle OpenMP threads spin for a while.
  viewkit::CpuTimer timer;
  timer.start();
  std::this_thread::sleep_for(200ms);
  timer.stop();
#ifndef KOKKOS_ENABLE_THREADS  // Whose idle threads never stop spinning.
  CHECK(timer.seconds() < 0.1);
#endif

  timer.start();
  for (const auto start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 50;) {
  }
  timer.stop();
  CHECK(timer.seconds() > 0.019);
}

TEST_CASE("a timer refuses calls out of order") {
  const auto check = [](auto timer) {
    CHECK_THROWS_WITH(timer.stop(), ContainsSubstring("call start() first"));
    timer.start();
    CHECK_THROWS_WITH(timer.seconds(), ContainsSubstring("call start() and stop() first"));
  };
  check(viewkit::Timer());
  check(viewkit::CpuTimer());
}

TEST_CASE("measure leaves out the warm-up and gives statistics and rates") {
  ScriptedStopwatch stopwatch({9, 0.005, 0.001, 0.004, 0.1, 0.002});
  MeasureOptions options;
  options.min_runs = options.max_runs = 5;
  options.bytes = 8e9;
  options.flops = 1e9;
  std::ostringstream text;
  text << stopwatch.measure(options);
  CHECK(text.str() ==
        "median 4 ms, minimum 1 ms, spread 3 ms (5 runs, not settled), 250 GFLOP/s, "
        "2000 GB/s (50% of the device's)");
  CHECK(stopwatch.log == "f[r]f[r]f[r]f[r]f[r]f[r]");
}

TEST_CASE("measure stops once the figure settles, or at a limit") {
  MeasureOptions options;
  options.time_limit = 100;
  const Measurement steady = ScriptedStopwatch({1}).measure(options);
  CHECK((steady.settled && steady.runs == 10));
  const Measurement noisy = ScriptedStopwatch({0.98, 1, 1.02}).measure(options);
  CHECK((noisy.settled && noisy.runs > 50));

  options.time_limit = 0;
  const Measurement hurried = ScriptedStopwatch({1, 2}).measure(options);
  CHECK((!hurried.settled && hurried.runs == options.min_runs));

  options.time_limit = -1;
  CHECK_THROWS_WITH(viewkit::measure([] {}, options), ContainsSubstring("time_limit must be"));
}

TEST_CASE("measure times a kernel, with the cache flushed") {
  MeasureOptions options;
  options.max_runs = 3;
  options.flush_cache = true;
  options.bytes = 1e6;
  const Measurement result =
      viewkit::measure([] { Kokkos::parallel_for(1, Wait{2'000'000}); }, options);
  CHECK(result.minimum >= 0.0019);
  CHECK(result.bytes_per_second == 1e6 / result.median);
  CHECK(result.bandwidth_share.has_value() ==
        viewkit::detail::is_cuda<Kokkos::DefaultExecutionSpace>);
}

#ifdef KOKKOS_ENABLE_CUDA
__global__ void do_nothing() {}

TEST_CASE("measure raises a failed launch") {
  CHECK_THROWS_AS(viewkit::measure([] { do_nothing<<<1, 4096>>>(); }), viewkit::Error);
  CHECK_NOTHROW(viewkit::measure([] { do_nothing<<<1, 1>>>(); }));
}

TEST_CASE("an error that the caller has handled is none of the timer's") {
  const auto fail_to_allocate = [] {
    void* memory = nullptr;
    REQUIRE(cudaMalloc(&memory, std::size_t{1} << 50) == cudaErrorMemoryAllocation);
  };
  viewkit::Timer timer;
  REQUIRE(cudaSetDevice(1000) == cudaErrorInvalidDevice);
  timer.start();
  timer.stop();
  CHECK(timer.seconds() >= 0);
  timer.start();
  fail_to_allocate();
  timer.stop();
  CHECK(timer.seconds() >= 0);
  CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
}
#endif
