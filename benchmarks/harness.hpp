// Races viewkit against its peers. A suite is one source file that defines a Suite.
#pragma once

#include <functional>
#include <map>
#include <random>
#include <regex>
#include <string>
#include <vector>

#include <viewkit/timer.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cublas_v2.h>
#endif

#include "results.hpp"

namespace viewkit::bench {

struct Contender {
  std::string name;
  std::function<void()> run;
  /// Called after a run, outside the timing.
  std::function<double()> error = {};
  /// Where it differs from the case's, as for a copy that stands for the memory bound.
  double work = 0;
  /// Called before each run, outside the timing, to restore what the last one overwrote.
  std::function<void()> prepare = {};
};

struct Settings {
  std::string filter;
  std::string blas;
  int cliffs = 0;  ///< How many calls of each function to draw, in place of the suites.
  int rounds = 3;
  double seconds = 0.05;
  unsigned seed = std::random_device()();
};

class Bench {
 public:
  explicit Bench(const Settings& settings);
  ~Bench();
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;

  /// Whether --filter selects this case. Ask before allocating its data.
  bool wants(const Case& subject) const;

  /// For the shapes that are drawn at random.
  unsigned seed() const { return settings_.seed; }

  /// Times the contenders in alternating rounds, so that a drifting clock touches all alike, and
  /// records the median round of each. The first is viewkit, and the rest are its peers. Short
  /// calls are timed back to back, so that a launch hides behind the kernel before it.
  template <class Exec>
  void race(const Exec& exec, const Case& subject, const std::vector<Contender>& contenders) {
    race(subject, contenders, [&](const std::function<void()>& run, const MeasureOptions& options) {
      return measure(exec, run, options).median;
    });
  }

  /// Prints and keeps a case that the suite has measured in its own way.
  void record(const Result& result);
  const std::vector<Result>& results() const { return results_; }

  /// A function of the library that --blas names, or null.
  template <class Function>
  Function* blas(const char* symbol) const {
    return reinterpret_cast<Function*>(blas_symbol(symbol));
  }

#ifdef KOKKOS_ENABLE_CUDA
  /// On the default instance's stream, with scalars on the host.
  cublasHandle_t cublas() const { return cublas_; }
#endif

 private:
  using Clock = std::function<double(const std::function<void()>&, const MeasureOptions&)>;
  void race(const Case& subject, const std::vector<Contender>& contenders, const Clock& clock);
  void* blas_symbol(const char* symbol) const;

  Settings settings_;
  std::regex filter_;
  std::vector<Result> results_;
  void* blas_ = nullptr;
#ifdef KOKKOS_ENABLE_CUDA
  cublasHandle_t cublas_ = nullptr;
#endif
};

#ifdef KOKKOS_ENABLE_CUDA
void check_cublas(cublasStatus_t status);
#endif

/// Registers a suite. Suites run in the order of their names.
struct Suite {
  using Run = void (*)(Bench&);
  Suite(const char* name, Run run) { all()[name] = run; }
  static std::map<std::string, Run>& all();
};

}  // namespace viewkit::bench
