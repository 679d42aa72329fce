// The clock of a backend without events.
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include <viewkit/detail/timer/stopwatch.hpp>

namespace viewkit::detail {
namespace {

class FencingStopwatch : public Stopwatch {
 public:
  explicit FencingStopwatch(std::function<void()> fence) : fence_(std::move(fence)) {}

  void start() override { start_ = after_fence(); }
  void stop() override { stop_ = after_fence(); }
  double seconds() const override { return std::chrono::duration<double>(stop_ - start_).count(); }

  std::size_t cache_bytes() const override {
    long bytes = 128L << 20;  // The system reports one cache, and threads may be spread over many.
#ifdef _SC_LEVEL3_CACHE_SIZE
    bytes = std::max(bytes, sysconf(_SC_LEVEL3_CACHE_SIZE));
#endif
    return bytes;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point after_fence() const {
    fence_();
    return Clock::now();
  }

  std::function<void()> fence_;
  Clock::time_point start_;
  Clock::time_point stop_;
};

}  // namespace

std::unique_ptr<Stopwatch> make_fencing_stopwatch(std::function<void()> fence) {
  return std::make_unique<FencingStopwatch>(std::move(fence));
}

VIEWKIT_FOR_SPACES(template, make_cache_flush)

}  // namespace viewkit::detail
