// Moving least squares: the slope of a function at many targets, each from a weighted quadratic fit
// to scattered neighbours. The pseudo-inverses depend on the points alone, so they would serve any
// number of functions. The error falls with the square of the neighbours' distance.
#include <cmath>
#include <iostream>

#include <viewkit/viewkit.hpp>

constexpr int targets = 2000, neighbours = 20, terms = 6;

/// The root mean square error of d/dx of sin(x) exp(y), with neighbours up to h away along each
/// axis.
double slope_error(double h) {
  const Kokkos::View<double**> centres("centres", targets, 2);
  const Kokkos::View<double***> offsets("offsets", targets, neighbours, 2);
  viewkit::fill(centres, viewkit::uniform(0.0, 1.0, 1));
  viewkit::fill(offsets, viewkit::uniform(-1.0, 1.0, 2));

  // The basis at each neighbour and the function there, both times the root of its weight.
  const Kokkos::View<double***> bases("bases", targets, neighbours, terms);
  const Kokkos::View<double**> samples("samples", targets, neighbours);
  Kokkos::parallel_for(
      "assemble", targets * neighbours, KOKKOS_LAMBDA(int pair) {
        const int t = pair / neighbours, i = pair % neighbours;
        const double x = offsets(t, i, 0), y = offsets(t, i, 1), root = exp(-x * x - y * y);
        const double basis[terms] = {1, x, y, x * x, x * y, y * y};
        for (int j = 0; j < terms; ++j) bases(t, i, j) = root * basis[j];
        samples(t, i) = root * sin(centres(t, 0) + h * x) * exp(centres(t, 1) + h * y);
      });

  const Kokkos::View<double***> inverses("inverses", targets, terms, neighbours);
  const Kokkos::View<double**> coefficients("coefficients", targets, terms);
  const Kokkos::View<int*> ranks("ranks", targets);
  viewkit::batched_pseudo_inverse(bases, inverses, ranks);
  viewkit::batched_gemv(1, inverses, samples, 0, coefficients);

  const Kokkos::View<double*> errors("errors", targets);
  Kokkos::parallel_for(
      "errors", targets, KOKKOS_LAMBDA(int t) {
        errors(t) = coefficients(t, 1) / h - cos(centres(t, 0)) * exp(centres(t, 1));
      });
  return viewkit::norm(errors) / std::sqrt(targets);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  bool converges = true;
  double before = slope_error(0.1);
  for (const double h : {0.05, 0.025, 0.0125}) {
    const double error = slope_error(h), order = std::log2(before / error);
    std::cout << "h = " << h << ": error " << error << ", order " << order << '\n';
    converges = converges && std::abs(order - 2) < 0.05;
    before = error;
  }
  return converges ? 0 : 1;
}
