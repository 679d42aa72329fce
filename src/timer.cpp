#include <viewkit/timer.hpp>

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <vector>

#include <viewkit/detail/checks.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <viewkit/detail/cuda_check.hpp>
#include <viewkit/device.hpp>
#endif

namespace viewkit {
namespace detail {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

class FencingStopwatch : public Stopwatch {
 public:
  explicit FencingStopwatch(std::function<void()> fence) : fence_(std::move(fence)) {}

  void start() override { start_ = after_fence(); }
  void stop() override { stop_ = after_fence(); }
  double seconds() const override { return Seconds(stop_ - start_).count(); }

  std::size_t cache_bytes() const override {
    long bytes = 128L << 20;  // The system reports one cache, and threads may be spread over many.
#ifdef _SC_LEVEL3_CACHE_SIZE
    bytes = std::max(bytes, sysconf(_SC_LEVEL3_CACHE_SIZE));
#endif
    return bytes;
  }

 private:
  Clock::time_point after_fence() const {
    fence_();
    return Clock::now();
  }

  std::function<void()> fence_;
  Clock::time_point start_;
  Clock::time_point stop_;
};

#ifdef KOKKOS_ENABLE_CUDA
class CudaStopwatch : public Stopwatch {
 public:
  explicit CudaStopwatch(const Kokkos::Cuda& exec) : exec_(exec) {}

  void start() override { check(cudaEventRecord(start_.get(), exec_.cuda_stream())); }
  void stop() override { check(cudaEventRecord(stop_.get(), exec_.cuda_stream())); }
  double seconds() const override {
    check(cudaEventSynchronize(stop_.get()));
    check(cudaGetLastError());  // A kernel that could not be launched would seem very fast.
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return 1e-3 * milliseconds;
  }

  std::size_t cache_bytes() const override {
    int bytes = 0;
    check(cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize, exec_.cuda_device()));
    return bytes;
  }
  double theoretical_bandwidth() const override { return device_info(exec_).theoretical_bandwidth; }

 private:
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

  static void check(cudaError_t status) { check_cuda("viewkit::Timer", status); }
  static Event make_event() {
    cudaEvent_t event{};
    check(cudaEventCreate(&event));
    return {event, cudaEventDestroy};
  }

  Kokkos::Cuda exec_;
  Event start_ = make_event();
  Event stop_ = make_event();
};
#endif

void require_running(const char* function, TimerState state) {
  if (state != TimerState::running) fail(function, "call start() first");
}

void require_stopped(const char* function, TimerState state) {
  if (state != TimerState::stopped) fail(function, "call start() and stop() first");
}

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void check_options(const MeasureOptions& options) {
  if (options.warmup_runs < 0 || options.min_runs < 1 || options.max_runs < 1) {
    fail("viewkit::measure",
         "min_runs and max_runs must be positive and warmup_runs not negative, ", "but they are ",
         options.min_runs, ", ", options.max_runs, " and ", options.warmup_runs);
  }
  for (const auto& [name, value] : {std::pair{"time_limit", options.time_limit},
                                    {"precision", options.precision},
                                    {"bytes", options.bytes},
                                    {"flops", options.flops}}) {
    if (!(value >= 0)) fail("viewkit::measure", name, " must be 0 or more, but is ", value);
  }
}

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const double below = sorted[static_cast<std::size_t>(place)];
  const double above = sorted[static_cast<std::size_t>(std::ceil(place))];
  return below + (above - below) * (place - std::floor(place));
}

Measurement summarize(const std::vector<double>& sorted, double precision) {
  Measurement result;
  result.runs = static_cast<int>(sorted.size());
  result.median = quantile(sorted, 0.5);
  result.minimum = sorted.front();
  result.spread = quantile(sorted, 0.75) - quantile(sorted, 0.25);
  // Under normal noise the median's standard error is 0.93 interquartile ranges over sqrt(runs).
  const double error = 0.93 * result.spread / std::sqrt(result.runs);
  result.settled = result.runs >= 10 && error < precision * result.median;
  return result;
}

void write_seconds(std::ostream& text, double seconds) {
  if (seconds >= 1) {
    text << seconds << " s";
  } else if (seconds >= 1e-3) {
    text << seconds * 1e3 << " ms";
  } else {
    text << seconds * 1e6 << " us";
  }
}

}  // namespace

std::unique_ptr<Stopwatch> make_fencing_stopwatch(std::function<void()> fence) {
  return std::make_unique<FencingStopwatch>(std::move(fence));
}

#ifdef KOKKOS_ENABLE_CUDA
std::unique_ptr<Stopwatch> make_stopwatch(const Kokkos::Cuda& exec) {
  return std::make_unique<CudaStopwatch>(exec);
}
#endif

VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_CACHE_FLUSH, template)

Measurement measure(Stopwatch& stopwatch, const std::function<void()>& run,
                    const std::function<void()>& flush_cache, const MeasureOptions& options) {
  const Region region("viewkit::measure");
  check_options(options);
  const auto began = Clock::now();
  const auto out_of_time = [&] { return Clock::now() - began >= Seconds(options.time_limit); };
  const auto time_one_run = [&] {
    if (flush_cache) flush_cache();
    stopwatch.start();
    run();
    stopwatch.stop();
    return stopwatch.seconds();
  };

  for (int i = 0; i < options.warmup_runs; ++i) time_one_run();
  std::vector<double> times;
  Measurement result;
  do {
    const double time = time_one_run();
    times.insert(std::upper_bound(times.begin(), times.end(), time), time);
    result = summarize(times, options.precision);
  } while (result.runs < options.max_runs &&
           (result.runs < options.min_runs || !(result.settled || out_of_time())));

  if (result.median > 0) {
    result.bytes_per_second = options.bytes / result.median;
    result.flops_per_second = options.flops / result.median;
  }
  if (const double peak = options.bytes > 0 ? stopwatch.theoretical_bandwidth() : 0; peak > 0) {
    result.bandwidth_share = result.bytes_per_second / peak;
  }
  return result;
}

}  // namespace detail

void Timer::start() {
  stopwatch_->start();
  state_ = detail::TimerState::running;
}

void Timer::stop() {
  detail::require_running("viewkit::Timer::stop", state_);
  stopwatch_->stop();
  state_ = detail::TimerState::stopped;
}

double Timer::seconds() const {
  detail::require_stopped("viewkit::Timer::seconds", state_);
  return stopwatch_->seconds();
}

void CpuTimer::start() {
  start_ = detail::processor_seconds();
  state_ = detail::TimerState::running;
}

void CpuTimer::stop() {
  detail::require_running("viewkit::CpuTimer::stop", state_);
  stop_ = detail::processor_seconds();
  state_ = detail::TimerState::stopped;
}

double CpuTimer::seconds() const {
  detail::require_stopped("viewkit::CpuTimer::seconds", state_);
  return stop_ - start_;
}

std::ostream& operator<<(std::ostream& stream, const Measurement& measurement) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::setprecision(4);
  detail::write_seconds(text << "median ", measurement.median);
  detail::write_seconds(text << ", minimum ", measurement.minimum);
  detail::write_seconds(text << ", spread ", measurement.spread);
  text << " (" << measurement.runs << (measurement.runs == 1 ? " run" : " runs")
       << (measurement.settled ? ")" : ", not settled)");
  if (measurement.flops_per_second > 0) {
    text << ", " << measurement.flops_per_second * 1e-9 << " GFLOP/s";
  }
  if (measurement.bytes_per_second > 0) {
    text << ", " << measurement.bytes_per_second * 1e-9 << " GB/s";
  }
  if (measurement.bandwidth_share) {
    text << " (" << std::lround(100 * *measurement.bandwidth_share) << "% of the device's)";
  }
  return stream << text.str();
}

}  // namespace viewkit
