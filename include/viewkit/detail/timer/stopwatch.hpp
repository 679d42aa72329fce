// What Timer and measure need from a backend.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include <viewkit/detail/kokkos/spaces.hpp>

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

std::unique_ptr<Stopwatch> make_fencing_stopwatch(std::function<void()> fence);

template <class Exec>
std::unique_ptr<Stopwatch> make_stopwatch(const Exec& exec) {
  return make_fencing_stopwatch([exec] { fence(exec, "viewkit::Timer"); });
}

#ifdef KOKKOS_ENABLE_CUDA
std::unique_ptr<Stopwatch> make_stopwatch(const Kokkos::Cuda& exec);
#endif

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
  const std::string label = "viewkit::measure::flush_cache";
  const std::size_t count = 2 * cache_bytes / sizeof(int);
  ReadEverything<Exec> kernel;
  kernel.zeros = decltype(kernel.zeros)(Kokkos::view_alloc(exec, label), count);
  return [=] { Kokkos::parallel_for(label, Range<Exec>(exec, 0, count), kernel); };
}

#define VIEWKIT_INSTANTIATE_CACHE_FLUSH(Exec, PREFIX) \
  PREFIX std::function<void()> make_cache_flush(const Exec&, std::size_t);

VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_CACHE_FLUSH, extern template)

}  // namespace viewkit::detail
