#include "harness.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <iostream>

#include <viewkit/error.hpp>

namespace viewkit::bench {

std::map<std::string, Suite::Run>& Suite::all() {
  static std::map<std::string, Run> suites;
  return suites;
}

#ifdef KOKKOS_ENABLE_CUDA
void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw Error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}
#endif

Bench::Bench(const Settings& settings) : settings_(settings), filter_(settings.filter) {
  if (!settings.blas.empty()) {
    blas_ = dlopen(settings.blas.c_str(), RTLD_NOW);
    if (!blas_ || !dlsym(blas_, "dgemm_")) throw Error(std::string("--blas: ") + dlerror());
  }
#ifdef KOKKOS_ENABLE_CUDA
  check_cublas(cublasCreate(&cublas_));
  check_cublas(cublasSetStream(cublas_, Kokkos::Cuda().cuda_stream()));
#endif
}

// The BLAS stays loaded: its threads may still be spinning.
Bench::~Bench() {
#ifdef KOKKOS_ENABLE_CUDA
  cublasDestroy(cublas_);
#endif
}

bool Bench::wants(const Case& subject) const {
  return std::regex_search(subject.group + ' ' + subject.name, filter_);
}

void Bench::race(const Case& subject, const std::vector<Contender>& contenders,
                 const Clock& clock) {
  MeasureOptions options;
  options.warmup_runs = 0;
  options.min_runs = 1;
  options.time_limit = settings_.seconds;

  Result result{subject, {}};
  std::vector<std::function<double()>> turns;
  for (const Contender& contender : contenders) {
    const auto once = [&] {
      if (contender.prepare) contender.prepare();
      return clock(contender.run, {0, 1, 1});
    };
    once();  // The warm-up.
    result.entries.push_back(
        {contender.name, 0, contender.work > 0 ? contender.work : subject.work});
    if (contender.error) result.entries.back().error = contender.error();
    constexpr double shortest_sample = 2e-3;
    const auto repeats = static_cast<int>(std::clamp(shortest_sample / once(), 1.0, 50.0));

    turns.emplace_back([&, once, repeats] {
      double seconds = 0;
      if (contender.prepare) {
        for (int repeat = 0; repeat < repeats; ++repeat) seconds += once();
      } else {
        const auto sample = [&] {
          for (int repeat = 0; repeat < repeats; ++repeat) contender.run();
        };
        seconds = clock(sample, options);
      }
      return seconds / repeats;
    });
  }

  std::vector<std::vector<double>> times(contenders.size());
  for (int round = 0; round < settings_.rounds; ++round) {
    for (std::size_t c = 0; c < contenders.size(); ++c) times[c].push_back(turns[c]());
  }
  for (std::size_t c = 0; c < contenders.size(); ++c) {
    std::sort(times[c].begin(), times[c].end());
    result.entries[c].seconds = times[c][times[c].size() / 2];
  }
  record(result);
}

void Bench::record(const Result& result) {
  print(std::cout, result);
  results_.push_back(result);
}

void* Bench::blas_symbol(const char* symbol) const {
  return blas_ ? dlsym(blas_, symbol) : nullptr;
}

}  // namespace viewkit::bench
