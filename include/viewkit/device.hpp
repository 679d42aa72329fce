// What an execution space runs on, and how much of its memory is in use.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstddef>
#include <iosfwd>
#include <string>

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/core/fail.hpp>

namespace viewkit {

/// A member that does not apply to the device, or that it does not report, is zero or empty.
struct DeviceInfo {
  std::string execution_space;       ///< "Cuda", "OpenMP", ...
  std::string name;                  ///< The model of the GPU or CPU.
  int threads = 0;                   ///< How many the execution space runs at once.
  std::size_t memory_bytes = 0;      ///< The GPU's memory, or the host's RAM.
  std::string instruction_set;       ///< CPU: which of viewkit's SIMD kernels run.
  int compute_capability = 0;        ///< GPU: 90 for 9.0.
  int multiprocessors = 0;           ///< GPU.
  double theoretical_bandwidth = 0;  ///< GPU: bytes per second, from memory clock and bus width.
  bool ecc = false;                  ///< GPU: whether error correction is on.
};

/// In bytes, for the whole device or host and not just this process.
struct MemoryUsage {
  std::size_t used = 0;
  std::size_t free = 0;  ///< On a host this includes the caches that the system would give up.
  std::size_t total = 0;
};

std::ostream& operator<<(std::ostream& out, const DeviceInfo& info);
std::ostream& operator<<(std::ostream& out, const MemoryUsage& usage);

namespace detail {

DeviceInfo host_info();
MemoryUsage host_memory_usage();

DeviceInfo gpu_info(int device);
MemoryUsage gpu_memory_usage(int device);

}  // namespace detail

/// Describes the device behind `exec`. Does not wait for it.
template <class Exec = Kokkos::DefaultExecutionSpace, detail::IfExecutionSpace<Exec> = 0>
DeviceInfo device_info(const Exec& exec = Exec()) {
  DeviceInfo info;
  if constexpr (detail::runs_on_host<Exec>) {
    info = detail::host_info();
  } else if constexpr (detail::is_gpu<Exec>) {
    info = detail::gpu_info(detail::Stream(exec).device);
  }
  info.execution_space = Exec::name();
  info.threads = exec.concurrency();
  return info;
}

/// The state of the memory behind `exec`. Does not wait for it. Throws Error for a device other
/// than the host or a CUDA or HIP GPU.
template <class Exec = Kokkos::DefaultExecutionSpace, detail::IfExecutionSpace<Exec> = 0>
MemoryUsage memory_usage([[maybe_unused]] const Exec& exec = Exec()) {
  if constexpr (detail::is_gpu<Exec>) {
    return detail::gpu_memory_usage(detail::Stream(exec).device);
  } else {
    if constexpr (!detail::runs_on_host<Exec>) {
      detail::fail("viewkit::memory_usage", "cannot query the memory of ", Exec::name());
    }
    return detail::host_memory_usage();
  }
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
