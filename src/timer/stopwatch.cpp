// The clock of each backend.
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include <viewkit/detail/timer/stopwatch.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <viewkit/detail/backend/cuda_check.hpp>
#include <viewkit/device.hpp>
#endif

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

}  // namespace viewkit::detail
