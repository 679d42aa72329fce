// What Timer and measure need from a backend.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/random/fill.hpp>
#include <viewkit/device.hpp>

namespace viewkit::detail {

enum class TimerState { unused, running, stopped };

class Stopwatch {
 public:
  virtual ~Stopwatch() = default;
  virtual void start() = 0;
  virtual void stop() = 0;
  /// Waits for the work before stop(), and throws if it failed.
  virtual double seconds() const = 0;

  /// The size of the last cache before memory, or a bound on it.
  virtual std::size_t cache_bytes() const = 0;
  /// In bytes a second, or 0 if unknown.
  virtual double theoretical_bandwidth() const { return 0; }
};

std::size_t host_cache_bytes();

/// For a backend without events.
template <class Exec>
class FencingStopwatch : public Stopwatch {
 public:
  explicit FencingStopwatch(const Exec& exec) : exec_(exec) {}

  void start() override { start_ = after_fence(); }
  void stop() override { stop_ = after_fence(); }
  double seconds() const override { return std::chrono::duration<double>(stop_ - start_).count(); }

  std::size_t cache_bytes() const override { return host_cache_bytes(); }

 private:
  std::chrono::steady_clock::time_point after_fence() const {
    wait_for(exec_, "viewkit::Timer");
    return std::chrono::steady_clock::now();
  }

  Exec exec_;
  std::chrono::steady_clock::time_point start_, stop_;
};

/// Uses events, so that only seconds() waits.
template <class Exec>
class GpuStopwatch : public Stopwatch {
 public:
  explicit GpuStopwatch(const Exec& exec) : exec_(exec) {}

  void start() override { start_.record(stream_); }
  void stop() override { stop_.record(stream_); }
  double seconds() const override { return stop_.seconds_since(start_); }

  std::size_t cache_bytes() const override { return gpu_cache_bytes(stream_.device); }
  double theoretical_bandwidth() const override { return device_info(exec_).theoretical_bandwidth; }

 private:
  Exec exec_;
  Stream stream_{exec_};
  Event start_{"viewkit::Timer", stream_.device, true};
  Event stop_{"viewkit::Timer", stream_.device, true};
};

template <class Exec>
std::unique_ptr<Stopwatch> make_stopwatch(const Exec& exec) {
  return std::make_unique<
      std::conditional_t<is_gpu<Exec>, GpuStopwatch<Exec>, FencingStopwatch<Exec>>>(exec);
}

/// Evicts by reading. Writing would leave dirty lines, and the next run would pay to store them.
template <class Exec>
struct ReadEverything {
  Kokkos::View<int*, typename Exec::memory_space> zeros;

  KOKKOS_FUNCTION void operator()(Index i) const {
    if (zeros(i) != 0) zeros(i) = 0;
  }
};

/// A function that queues the eviction of a cache of that size.
template <class Exec>
std::function<void()> make_cache_flush(const Exec& exec, std::size_t cache_bytes) {
  static constexpr const char* label = "viewkit::measure::flush_cache";
  const auto count = static_cast<Index>(2 * cache_bytes / sizeof(int));
  const typename Backend<Exec>::Scope scope(exec);
  using Zeros = decltype(ReadEverything<Exec>::zeros);
  const ReadEverything<Exec> kernel{
      Zeros(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string(label)), count)};
  write_values(exec, strided_of<int>(kernel.zeros), Constant<int>{0}, 0);
  return [=] {
    const typename Backend<Exec>::Scope launching(exec);
    launch_range(exec, label, count, kernel);
  };
}

VIEWKIT_FOR_SPACES(extern template, make_cache_flush)

}  // namespace viewkit::detail
