// viewkit-bench: viewkit and its peers, interleaved in one process on the same random data.
#include <fstream>
#include <iostream>

#include <CLI/CLI.hpp>

#include <viewkit/config.hpp>
#include <viewkit/device.hpp>
#include <viewkit/error.hpp>

#include "cliffs/search.hpp"
#include "harness.hpp"

namespace viewkit::bench {
namespace {

void run(const Settings& settings, const std::string& json_path) {
  const DeviceInfo host = device_info(Kokkos::DefaultHostExecutionSpace());
  std::map<std::string, std::string> context = {
      {"viewkit", VIEWKIT_VERSION},
      {"seed", std::to_string(settings.seed)},
      {"kokkos", std::to_string(KOKKOS_VERSION)},
      {"cpu", host.name + ", " + std::to_string(host.threads) + " threads"}};
  if (!detail::runs_on_host<Kokkos::DefaultExecutionSpace>) context["gpu"] = device_info().name;
  for (const auto& [name, value] : context) std::cout << name << ": " << value << '\n';

  // A bad path should fail before the measurements, and an old file survive until after them.
  const auto require_written = [&](const std::ostream& file) {
    if (!file) throw Error("--json: cannot write " + json_path);
  };
  if (!json_path.empty()) require_written(std::ofstream(json_path, std::ios::app));

  Bench bench(settings);
  if (settings.cliffs > 0) {
    cliffs::search(bench, settings.cliffs);
  } else {
    for (const auto& suite : Suite::all()) suite.second(bench);
  }
  if (bench.results().empty()) throw Error("--filter: no case matches '" + settings.filter + "'");

  print_summary(std::cout, bench.results());
  if (settings.cliffs > 0) cliffs::print_worst(bench.results());

  if (!json_path.empty()) {
    std::ofstream file(json_path);
    write_json(file, context, bench.results());
    require_written(file.flush());
  }
}

}  // namespace
}  // namespace viewkit::bench

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  viewkit::bench::Settings settings;
  std::string json_path;

  CLI::App app("Times viewkit beside its peers. A ratio is viewkit's rate over that line's.");
  app.option_defaults()->always_capture_default();
  app.add_option("--filter", settings.filter,
                 "Run the cases whose heading matches this regular expression");
  app.add_option("--blas", settings.blas, "A shared library with BLAS, as the peer on the CPU");
  app.add_option("--cliffs", settings.cliffs,
                 "Instead of the suites, draw so many calls of each function and list the worst")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--json", json_path, "Also write the results to this file");
  app.add_option("--seed", settings.seed, "For the drawn shapes")->default_str("new each time");
  app.add_option("--rounds", settings.rounds, "How often the contenders take turns")
      ->check(CLI::PositiveNumber);
  app.add_option("--seconds", settings.seconds, "The length of one turn")
      ->check(CLI::PositiveNumber);
  try {
    app.parse(argc, argv);
    viewkit::bench::run(settings, json_path);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const std::exception& error) {
    std::cerr << "viewkit-bench: " << error.what() << '\n';
    return 2;
  }
}
