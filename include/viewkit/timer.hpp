// Times work on an execution space instance, once or until the figure can be trusted.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>

#include <viewkit/detail/timer/stopwatch.hpp>

namespace viewkit {

/// Times the work that is queued on one instance between start() and stop(); work queued earlier
/// does not count. On CUDA and HIP it uses events on the instance's stream and only seconds()
/// blocks. Elsewhere start() and stop() fence the instance.
class Timer {
 public:
  Timer() : Timer(Kokkos::DefaultExecutionSpace()) {}
  template <class Exec, detail::IfExecutionSpace<Exec> = 0>
  explicit Timer(const Exec& exec) : stopwatch_(detail::make_stopwatch(exec)) {}

  void start();
  /// Throws Error if the timer is not running.
  void stop();
  /// From the last start() to the stop() after it. Throws Error if there is no such pair, or if
  /// the device reports a failure.
  double seconds() const;

 private:
  std::unique_ptr<detail::Stopwatch> stopwatch_;
  detail::TimerState state_ = detail::TimerState::unused;
};

/// Like Timer, for the processor time of all threads of this process. It never fences.
class CpuTimer {
 public:
  void start();
  void stop();
  double seconds() const;

 private:
  double start_ = 0;
  double stop_ = 0;
  detail::TimerState state_ = detail::TimerState::unused;
};

struct MeasureOptions {
  int warmup_runs = 1;  ///< Not timed.
  int min_runs = 3;     ///< Made even if they take longer than `time_limit`.
  int max_runs = 10000;
  double time_limit = 1.0;  ///< In seconds, the warm-up included.
  /// The figure has settled after ten runs or more, once the standard error of the median is within
  /// this share of it. With 0 it never does.
  double precision = 0.002;
  bool flush_cache = false;  ///< Before each run, outside the timed part.
  double bytes = 0;          ///< Read and written by one run.
  double flops = 0;          ///< Floating-point operations in one run.
};

/// Times are in seconds, and rates are those of the median.
struct Measurement {
  double median = 0;
  double minimum = 0;
  double spread = 0;  ///< From the first quartile to the third.
  int runs = 0;
  bool settled = false;  ///< False if a limit ended the measurement.
  double bytes_per_second = 0;
  double flops_per_second = 0;
  /// Of the device's theoretical memory bandwidth, where that is known and `bytes` was given.
  std::optional<double> bandwidth_share;
};

std::ostream& operator<<(std::ostream& stream, const Measurement& measurement);

namespace detail {

Measurement measure(Stopwatch& stopwatch, const std::function<void()>& run,
                    const std::function<void()>& flush_cache, const MeasureOptions& options);

}  // namespace detail

/// Times `callable()`, which queues its work on `exec`, over many runs. Blocks. Throws Error if an
/// option is out of range or the device reports a failure.
template <class Exec, class Callable, detail::IfExecutionSpace<Exec> = 0>
Measurement measure(const Exec& exec, Callable&& callable, const MeasureOptions& options = {}) {
  static_assert(std::is_invocable_v<Callable&>, "viewkit::measure: `callable` takes no arguments");
  const auto stopwatch = detail::make_stopwatch(exec);
  return detail::measure(
      *stopwatch, [&] { static_cast<void>(callable()); },
      options.flush_cache ? detail::make_cache_flush(exec, stopwatch->cache_bytes()) : nullptr,
      options);
}

/// The same on the default instance of the default execution space.
template <class Callable, detail::IfNotExecutionSpace<Callable> = 0>
Measurement measure(Callable&& callable, const MeasureOptions& options = {}) {
  return viewkit::measure(Kokkos::DefaultExecutionSpace(), callable, options);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
