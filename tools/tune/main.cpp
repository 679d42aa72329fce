// viewkit-tune: times the CUDA kernels on GPU 0, and writes the tuning table of its architecture.
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iostream>

#include <CLI/CLI.hpp>

#include "races.hpp"
#include "solves.hpp"
#include "table.hpp"

namespace viewkit::tune {
namespace {

/// Prints how much longer the chosen launches take than the best ones, by kind of product, and
/// returns that percentage for all. The means are geometric.
double report(const Model& model, const std::vector<Race>& races) {
  std::map<std::string, std::pair<int, double>> kinds;
  for (const Race& race : races) {
    for (const std::string& kind : {race.kind, std::string("all")}) {
      ++kinds[kind].first;
      kinds[kind].second += std::log(model.regret(race));
    }
  }
  const auto percent = [](const auto& sum) { return 100 * std::expm1(sum.second / sum.first); };
  std::printf("products  %% over the best\n");
  for (const auto& [kind, sum] : kinds)
    std::printf("%8d %5.1f  %s\n", sum.first, percent(sum), kind.c_str());
  std::fflush(stdout);
  return percent(kinds["all"]);
}

void tune(const std::string& folder, double minutes, unsigned seed) {
  const std::string path =
      folder + "/sm_" + std::to_string(cuda::Gpu::of(0).compute_capability) + ".inc";
  const Device device = Device::open();
  std::mt19937_64 random(seed);
  const double seconds = 60 * minutes;

  // Small products with every launch give a first model, which then spares the hopeless launches.
  std::vector<Race> races = run_races(device, random, {0.06 * seconds, 0.01});
  const Model first(races);
  const std::vector<Race> more = run_races(device, random, {0.68 * seconds, 1, &first, 1.8});
  races.insert(races.end(), more.begin(), more.end());
  std::cout << "Fitting the costs to " << races.size() << " products" << std::endl;
  const Model model(races);

  std::mt19937_64 other(~seed);
  const std::vector<Race> unseen = run_races(device, other, {0.14 * seconds, 1, &model, 3, true});
  const Verdict verdict{unseen.size(), report(model, unseen)};
  const auto save = [&](const cuda::SolveTuning& solves) {
    std::ofstream file(path);
    write_table(file, model, solves, verdict);
    if (!file.flush()) fail("viewkit-tune", "cannot write ", path);
  };
  save(cuda::solve_tuning(0));  // So that an interruption from here on loses little.
  save(tune_solves(device, random, 0.12 * seconds));
  std::printf("Wrote %s. Build viewkit again to use it.\n", path.c_str());
}

}  // namespace
}  // namespace viewkit::tune

int main(int argc, char** argv) {
  std::string folder;
  double minutes = 5.5;
  unsigned seed = std::random_device()();
  CLI::App app("Times the CUDA kernels on an otherwise idle GPU, and writes its tuning table.");
  app.add_option("folder", folder, "Where to write sm_<compute capability>.inc: src/cuda/tuning")
      ->required()
      ->check(CLI::ExistingDirectory);
  app.add_option("--minutes", minutes, "How long to measure")
      ->capture_default_str()
      ->check(CLI::Range(0.1, 600.0));
  app.add_option("--seed", seed, "For the drawn shapes; by default new each time");
  CLI11_PARSE(app, argc, argv);
  try {
    viewkit::tune::tune(folder, minutes, seed);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
