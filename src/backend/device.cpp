#include <viewkit/device.hpp>

#include <sys/utsname.h>

#include <cstdlib>
#include <fstream>
#include <ostream>

#include <viewkit/detail/core/instruction_set.hpp>
#include <viewkit/detail/core/number_type.hpp>

#include "backend/runtime.hpp"
#include "cpu/arch/architecture.hpp"

namespace viewkit {
namespace {

/// The value on the first "key: value" line of a file in /proc, or nothing.
std::string system_field(const char* path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t value = line.find_first_not_of(" \t:", key.size());
    if (line.rfind(key, 0) == 0 && value != std::string::npos) return line.substr(value);
  }
  return {};
}

std::size_t memory_field(const char* key) {
  return std::strtoull(system_field("/proc/meminfo", key).c_str(), nullptr, 10) * 1024;
}

std::string rounded_text(double value) {
  return detail::number_text(detail::NumberType::float64, &value, 4);
}

std::string gibibytes_text(std::size_t bytes) {
  return rounded_text(static_cast<double>(bytes) / (1 << 30)) + " GiB";
}

}  // namespace

DeviceInfo detail::host_info() {
  DeviceInfo info;
  info.name = system_field("/proc/cpuinfo", "model name");
  utsname system{};
  if (info.name.empty() && uname(&system) == 0) info.name = system.machine;  // Arm names no model.
  info.memory_bytes = memory_field("MemTotal");
  cpu::require_instruction_set();
  info.instruction_set = cpu::architecture().name;
  return info;
}

MemoryUsage detail::host_memory_usage() {
  const std::size_t total = memory_field("MemTotal");
  const std::size_t free = memory_field("MemAvailable");
  if (total == 0) fail("viewkit::memory_usage", "cannot read /proc/meminfo");
  return {total - free, free, total};
}

#ifdef VIEWKIT_HAS_GPU
DeviceInfo detail::gpu_info(int device) {
  constexpr const char* function = "viewkit::device_info";
  DeviceProperties properties{};
  check_gpu(function, VIEWKIT_GPU(GetDeviceProperties)(&properties, device));
  int kilohertz = 0;
  check_gpu(function, VIEWKIT_GPU(DeviceGetAttribute)(&kilohertz, memory_clock_attribute, device));

  DeviceInfo info;
  info.name = properties.name;
  info.memory_bytes = properties.totalGlobalMem;
  info.compute_capability = 10 * properties.major + properties.minor;
  info.multiprocessors = properties.multiProcessorCount;
  // Two transfers in each cycle.
  info.theoretical_bandwidth = 2e3 * kilohertz * properties.memoryBusWidth / 8;
  info.ecc = properties.ECCEnabled != 0;
  return info;
}

MemoryUsage detail::gpu_memory_usage(int device) {
  const CurrentDevice current(device);
  MemoryUsage usage;
  check_gpu("viewkit::memory_usage", VIEWKIT_GPU(MemGetInfo)(&usage.free, &usage.total));
  usage.used = usage.total - usage.free;
  return usage;
}
#endif

std::ostream& operator<<(std::ostream& out, const DeviceInfo& info) {
  std::string text = info.execution_space + (info.name.empty() ? "" : " on " + info.name);
  const auto add = [&](const char* key, const std::string& value) {
    text += std::string("\n  ") + key + ": " + value;
  };
  add("threads", std::to_string(info.threads));
  if (!info.instruction_set.empty()) add("instruction set", info.instruction_set);
  if (info.memory_bytes > 0) add("memory", gibibytes_text(info.memory_bytes));
  if (info.compute_capability > 0) {
    add("theoretical bandwidth", rounded_text(info.theoretical_bandwidth / 1e9) + " GB/s");
    add("ECC", info.ecc ? "on" : "off");
    add("compute capability", std::to_string(info.compute_capability / 10) + '.' +
                                  std::to_string(info.compute_capability % 10));
    add("multiprocessors", std::to_string(info.multiprocessors));
  }
  return out << text;
}

std::ostream& operator<<(std::ostream& out, const MemoryUsage& usage) {
  return out << gibibytes_text(usage.used) + " used, " + gibibytes_text(usage.free) + " free, " +
                    gibibytes_text(usage.total) + " total";
}

}  // namespace viewkit
