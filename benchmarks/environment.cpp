// What the default floating-point environment costs a small call, in each environment that a
// program may have set. The peer is the same work without it.
#include <cfenv>

#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/norm.hpp>

#include "harness.hpp"

namespace viewkit::bench {
namespace {

constexpr int calls = 1000, length = 8;

template <class Work>
void race(Bench& bench, const std::string& name, void (*set_environment)(), const Work& work) {
  const Case subject{"cpu/environment/double", name, Unit::flops, 2.0 * calls * length};
  if (!bench.wants(subject)) return;
  const auto repeated = [=](auto call) {
    return [=] {
      set_environment();
      for (int i = 0; i < calls; ++i) call();
      std::fesetenv(FE_DFL_ENV);
    };
  };
  const auto bare = [=] { detail::pin(work()); };
  const auto guarded = [=] {
    const detail::DefaultEnvironment environment(/*uses_long_double=*/false);
    bare();
  };
  bench.race(Kokkos::DefaultHostExecutionSpace(), subject,
             {{"viewkit", repeated(guarded)}, {"without", repeated(bare)}});
}

const Suite suite("environment", [](Bench& bench) {
  const Kokkos::View<double*, Kokkos::HostSpace> x("x", length);
  fill(x, uniform(-1, 1, 1));
  const std::pair<std::string, void (*)()> environments[] = {
      {"default", [] {}},
      {"upward", [] { std::fesetround(FE_UPWARD); }},
      {"traps", [] { feenableexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO); }}};
  for (const auto& [name, set] : environments) {
    race(bench, "1000 dots, " + name, set, [&] { return serial::dot(x, x); });
    race(bench, "1000 norms, " + name, set, [&] { return serial::norm(x); });
  }
});

}  // namespace
}  // namespace viewkit::bench
