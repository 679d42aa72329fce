// Fits a parabola to each column of a table, checks the fit, and saves its coefficients.
#include <iostream>
#include <string>

#include <viewkit/viewkit.hpp>

using Matrix = Kokkos::View<double**>;

bool fit(const std::string& input, const std::string& output) {
  // 1. Load. The first column holds the times, and each other column the heights of one throw.
  const auto table = viewkit::load_csv<Matrix>(input);
  const int rows = table.extent_int(0), throws = table.extent_int(1) - 1;
  if (throws < 1) throw viewkit::Error(input + " needs a column of times and one of heights");
  const auto heights = Kokkos::subview(table, Kokkos::ALL, Kokkos::make_pair(1, 1 + throws));

  // 2. Fit. The model is height = h + v t - g t^2 / 2, with the unknowns h, v and g.
  const Matrix model("model", rows, 3);
  Kokkos::parallel_for(
      "model", rows, KOKKOS_LAMBDA(int i) {
        const double t = table(i, 0);
        model(i, 0) = 1;
        model(i, 1) = t;
        model(i, 2) = -t * t / 2;
      });
  const Matrix unknowns("h, v and g", 3, throws);
  const Kokkos::View<int> rank("rank");
  viewkit::batched_least_squares(model, heights, unknowns, rank);
  if (viewkit::to_host(rank)() < 3) throw viewkit::Error(input + " needs three different times");
  viewkit::PrintOptions options;
  options.precision = 3;
  viewkit::print(std::cout, unknowns, options);

  // 3. Check. The fitted curves should pass within a centimetre of every measurement.
  const Matrix fitted("fitted", rows, throws);
  viewkit::gemm(1, model, unknowns, 0, fitted);
  const auto check = viewkit::compare(fitted, heights, viewkit::Tolerance::absolute(0.01));
  std::cout << check << '\n';
  if (!check.ok()) return false;

  // 4. Save.
  viewkit::save_npy(output, unknowns);
  return true;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc != 3) {
    std::cerr << "usage: fit TABLE.csv RESULT.npy\n";
    return 2;
  }
  try {
    return fit(argv[1], argv[2]) ? 0 : 1;
  } catch (const viewkit::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
