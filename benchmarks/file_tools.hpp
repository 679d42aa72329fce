// What the benchmarks of files share: a folder for them, and the memory that a call takes.
#pragma once

#include <malloc.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>

#include <viewkit/error.hpp>

namespace viewkit::bench {

struct TemporaryFolder {
  std::string path = std::filesystem::temp_directory_path() / "viewkit-bench-XXXXXX";

  TemporaryFolder() {
    if (!mkdtemp(path.data())) throw Error("cannot create " + path);
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

inline std::optional<double> peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
  }
  return std::nullopt;
}

/// How far one run lifts resident memory. Nothing on a kernel that cannot reset the peak.
inline std::optional<double> extra_bytes_of(const std::function<void()>& run) {
  malloc_trim(0);  // Or a buffer from an earlier run would be free of charge.
  const bool is_reset{std::ofstream("/proc/self/clear_refs") << '5' << std::flush};
  const std::optional<double> before = peak_resident_bytes();
  run();
  const std::optional<double> after = peak_resident_bytes();
  return is_reset && before && after ? std::optional(*after - *before) : std::nullopt;
}

}  // namespace viewkit::bench
