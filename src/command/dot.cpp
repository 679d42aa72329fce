// viewkit dot: scalar products of random vectors or of two files, timed and checked on the host.
#include <complex>
#include <iostream>
#include <memory>

#include <viewkit/csv.hpp>
#include <viewkit/device.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/timer.hpp>

#include "command.hpp"
#include "element_types.hpp"

namespace viewkit::driver {
namespace {

struct DotOptions {
  std::string x;
  std::string y;
  std::int64_t vectors = 256;
  std::int64_t length = 4096;
  std::int64_t seed = 123;
  Summation summation = Summation::fast;
};

using Precise = std::complex<long double>;

Precise precise(double value) { return value; }
template <class Real>
Precise precise(const Kokkos::complex<Real>& value) {
  return {value.real(), value.imag()};
}

bool is_finite(const Precise& value) {
  return std::isfinite(value.real()) && std::isfinite(value.imag());
}

/// The sum of the errors over the sum of all |x y|, which no cancellation inflates. With terms of
/// one sign, as the random ones are, that is the sum of the products themselves.
template <class T>
double relative_l1_error(const Matrix<T>& xs, const Matrix<T>& ys,
                         const Kokkos::View<T*>& products) {
  const auto x = to_host(xs);
  const auto y = to_host(ys);
  const auto actual = to_host(products);
  long double error = 0;
  long double scale = 0;
  for (std::size_t i = 0; i < x.extent(0); ++i) {
    Precise expected = 0;
    long double magnitude = 0;
    for (std::size_t j = 0; j < x.extent(1); ++j) {
      const Precise term = std::conj(precise(x(i, j))) * precise(y(i, j));
      expected += term;
      magnitude += std::abs(term.real()) + std::abs(term.imag());
    }
    // An infinity or NaN in the input must come through, and has no distance to measure.
    if (!is_finite(expected) && !is_finite(precise(actual(i)))) continue;
    error += std::abs(precise(actual(i)) - expected);
    scale += magnitude;
  }
  return error == 0 ? 0 : static_cast<double>(error / scale);
}

template <class T>
bool multiply_and_check(const Matrix<T>& xs, const Matrix<T>& ys, Summation summation,
                        bool print_products) {
  const Kokkos::View<T*> products("products", xs.extent(0));
  MeasureOptions timing;
  timing.time_limit = 0.2;
  timing.bytes = 2.0 * sizeof(T) * xs.size();
  const Measurement time = measure([&] { batched_dot(xs, ys, products, summation); }, timing);
  const double error = relative_l1_error(xs, ys, products);
  const double limit = sizeof(detail::RealOf<T>) == sizeof(float) ? 1e-6 : 1e-12;
  const bool passed = error < limit;

  const DeviceInfo device = device_info();
  notes() << xs.extent(0) << " x " << xs.extent(1) << " elements on " << device.name << " ("
          << device.execution_space << ")\n"
          << time << '\n';
  if (print_products) write_csv(std::cout, products);
  (print_products && passed ? notes() : std::cout)
      << (passed ? "PASSED" : "FAILED") << ": relative L1 error " << error << ", limit " << limit
      << '\n';
  return passed;
}

bool run_on_random_vectors(const DotOptions& options) {
  require_memory(sizeof(float) * (2.0 * options.length + 1) * options.vectors, "these vectors");
  const Matrix<float> xs("x", options.vectors, options.length);
  const Matrix<float> ys("y", options.vectors, options.length);
  fill(xs, uniform(0.0, 1.0, options.seed));
  fill(ys, uniform(0.0, 1.0, options.seed), static_cast<std::int64_t>(xs.size()));
  return multiply_and_check(xs, ys, options.summation, false);
}

/// A file's vectors as rows. A single column is one vector too.
template <class T>
Matrix<T> load_vectors(ArrayFile& file) {
  const auto as_row = [&](const auto& elements) {
    Matrix<T> row(file.path(), 1, elements.size());
    copy(row, Matrix<T>(elements.data(), 1, elements.size()));
    return row;
  };
  if (file.rank() == 1) return as_row(file.load<Kokkos::View<T*>>());
  const auto table = file.load<Matrix<T>>();
  return table.extent(1) == 1 ? as_row(table) : table;
}

bool run_on_files(const DotOptions& options) {
  Inputs inputs;
  ArrayFile& x = inputs.open(options.x);
  ArrayFile& y = inputs.open(options.y);
  return with_floating_type(common_element_type({&x, &y}), [&](auto zero) {
    const auto xs = load_vectors<decltype(zero)>(x);
    const auto ys = load_vectors<decltype(zero)>(y);
    if (xs.extent(0) != ys.extent(0) || xs.extent(1) != ys.extent(1)) {
      detail::fail("viewkit dot", "'", options.x, "' has ", xs.extent(0), " x ", xs.extent(1),
                   " elements, but '", options.y, "' has ", ys.extent(0), " x ", ys.extent(1));
    }
    return multiply_and_check(xs, ys, options.summation, true);
  });
}

Action define_dot(CLI::App& app) {
  const auto options = std::make_shared<DotOptions>();
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  auto* const x = app.add_option("X", options->x, "A .npy or text file: a vector, or one per row");
  x->needs(app.add_option("Y", options->y, "A file of the same shape"));
  add_integer(app, "--vectors", options->vectors, 1, most, "Random pairs")->excludes(x);
  add_integer(app, "--length", options->length, 1, most, "Elements in each")->excludes(x);
  add_integer(app, "--seed", options->seed, 0, most, "Of the random numbers")->excludes(x);
  app.add_flag_callback(
      "--reproducible", [options] { options->summation = Summation::reproducible; },
      "The same bits on every machine");
  return [options, x] { return *x ? run_on_files(*options) : run_on_random_vectors(*options); };
}

const Subcommand dot_subcommand("dot", "Scalar products of random vectors or of two files",
                                define_dot);

}  // namespace
}  // namespace viewkit::driver
