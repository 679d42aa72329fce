// viewkit sweep: square float products of every size in a range, each against a plain kernel.
#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <memory>
#include <sstream>

#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/gemm.hpp>
#include <viewkit/mirror.hpp>

#include "array_file.hpp"
#include "command.hpp"
#include "io/file.hpp"
#include "path_option.hpp"

namespace viewkit::driver {
namespace {

using Index = std::int64_t;

constexpr const char* command = "viewkit sweep";
constexpr float alpha = 1.5F;
constexpr float beta = 0.5F;

struct SweepOptions {
  Index least = 2;
  Index most = 1024;
  Index step = 1;
  std::string folder = "test_results";
  double tolerance = 1e-4;
  GemmPath path = GemmPath::automatic;
};

/// The textbook product. A work item is one entry on a GPU, and on a CPU a patch of entries, so
/// that the innermost loop runs along a row and vectorises.
struct ReferenceGemm {
  static constexpr bool on_cpu = is_host_accessible<Kokkos::DefaultExecutionSpace>;
  static constexpr Index height = on_cpu ? 16 : 1;
  static constexpr Index width = on_cpu ? 256 : 1;

  Index m;
  const float* a;
  const float* b;
  float* c;

  Index patches() const { return detail::divide_up(m, height) * detail::divide_up(m, width); }

  KOKKOS_FUNCTION void operator()(Index patch) const {
    const Index top = patch / detail::divide_up(m, width) * height;
    const Index left = patch % detail::divide_up(m, width) * width;
    const Index rows = detail::lesser(height, m - top);
    const Index columns = detail::lesser(width, m - left);
    float sums[height][width] = {};
    for (Index k = 0; k < m; ++k) {
      for (Index i = 0; i < rows; ++i) {
        const float factor = a[(top + i) * m + k];
        for (Index j = 0; j < columns; ++j) sums[i][j] += factor * b[k * m + left + j];
      }
    }
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < columns; ++j) {
        float& entry = c[(top + i) * m + left + j];
        entry = alpha * sums[i][j] + beta * entry;
      }
    }
  }
};

/// Room for the largest size. A smaller matrix is the first m * m elements of one of these.
struct Buffers {
  static constexpr int count = 5;
  Kokkos::View<float*> a, b, c, actual, expected;

  explicit Buffers(Index m)
      : a("A", m * m),
        b("B", m * m),
        c("C", m * m),
        actual("actual", m * m),
        expected("expected", m * m) {
    fill(a, uniform(0.0, 1.0, 1));
    fill(b, uniform(0.0, 1.0, 2));
    fill(c, uniform(0.0, 1.0, 3));
  }
};

Comparison check_size(const Buffers& buffers, Index m, const SweepOptions& options) {
  const auto square = [m](const auto& buffer) { return Matrix<float>(buffer.data(), m, m); };
  const Matrix<float> actual = square(buffers.actual);
  const Matrix<float> expected = square(buffers.expected);
  copy(actual, square(buffers.c));
  copy(expected, square(buffers.c));
  gemm(alpha, square(buffers.a), square(buffers.b), beta, actual, options.path);
  const ReferenceGemm reference{m, buffers.a.data(), buffers.b.data(), expected.data()};
  Kokkos::parallel_for("viewkit::sweep::reference", reference.patches(), reference);
  return compare(actual, expected, Tolerance::relative(options.tolerance));
}

bool run(const SweepOptions& options) {
  if (options.least > options.most) {
    detail::fail(command, "--mmin ", options.least, " is more than --mmax ", options.most);
  }
  if (!(options.tolerance >= 0)) detail::fail(command, "--rtol must be 0 or more");
  if (!has_gemm_path<float>(options.path)) {
    detail::fail(command, "this build has no path ", name(options.path));
  }
  const Index count = (options.most - options.least) / options.step + 1;
  const Index last = options.least + (count - 1) * options.step;
  require_memory(1.0 * Buffers::count * sizeof(float) * last * last, "the largest size");
  const Buffers buffers(last);

  std::error_code error;
  std::filesystem::create_directories(options.folder, error);
  if (error) detail::fail(command, "cannot create '", options.folder, "': ", error.message());
  const std::string path = (std::filesystem::path(options.folder) / "sweep.csv").string();
  detail::io::OutputFile report(command, path);
  // Line by line, so that an interrupted sweep leaves what it found in the temporary file.
  const auto write = [&](const auto& first, const auto&... rest) {
    std::ostringstream line;
    ((line << first), ..., (line << ',' << rest)) << '\n';
    report.write(line.str());
  };
  write("size", "mismatches", "max_abs_error", "max_rel_error", "relative_l2_error");

  std::vector<Index> failed;
  for (Index done = 1, m = options.least; done <= count; ++done, m += options.step) {
    const Comparison result = check_size(buffers, m, options);
    if (!result.ok()) failed.push_back(m);
    write(m, result.mismatches, result.max_abs_error, result.max_rel_error,
          result.relative_l2_error);
    notes() << "size " << m << " (" << done << " of " << count << "), " << failed.size()
            << " failed" << (done < count && isatty(STDOUT_FILENO) ? '\r' : '\n') << std::flush;
  }

  notes() << "report: " << path << '\n';
  if (failed.empty()) {
    std::cout << "PASSED: " << count << " of " << count << " sizes";
  } else {
    std::cout << "FAILED: " << failed.size() << " of " << count << " sizes:";
    for (const Index m : failed) std::cout << ' ' << m;
  }
  std::cout << '\n';
  flush_output();
  report.commit();
  return failed.empty();
}

Action define_sweep(CLI::App& app) {
  const auto options = std::make_shared<SweepOptions>();
  constexpr Index limit = 1 << 20;
  add_integer(app, "--mmin", options->least, 1, limit, "The first size");
  add_integer(app, "--mmax", options->most, 1, limit, "No size is larger");
  add_integer(app, "--mstep", options->step, 1, limit, "From one size to the next");
  app.add_option("--savedir", options->folder, "The report's folder")->capture_default_str();
  app.add_option("--rtol", options->tolerance, "Relative tolerance")->capture_default_str();
  add_path_option(app, options->path);
  return [options] { return run(*options); };
}

const Subcommand sweep_subcommand("sweep", "Check gemm at every size in a range", define_sweep);

}  // namespace
}  // namespace viewkit::driver
