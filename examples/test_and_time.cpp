// Checks a kernel against a reference in double, and then times it.
#include <iostream>

#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/timer.hpp>

/// The kernel under test: y = the second difference of x.
template <class T>
struct SecondDifference {
  Kokkos::View<const float*> x;
  Kokkos::View<T*> y;

  KOKKOS_FUNCTION void operator()(int i) const { y(i) = T{x(i)} - 2 * T{x(i + 1)} + T{x(i + 2)}; }
  void run() const { Kokkos::parallel_for("second_difference", y.size(), *this); }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int n = 1 << 22;
  const Kokkos::View<float*> x("x", n + 2);
  const SecondDifference<float> kernel{x, Kokkos::View<float*>("y", n)};
  const SecondDifference<double> reference{x, Kokkos::View<double*>("reference", n)};

  viewkit::fill(x, viewkit::uniform(-1.0, 1.0, /*seed=*/1));
  viewkit::fill(kernel.y, viewkit::constant(NAN));  // An element that is not written will fail.
  kernel.run();
  reference.run();
  const auto result = viewkit::compare(kernel.y, reference.y, viewkit::Tolerance::absolute(1e-6));
  std::cout << result << '\n';

  viewkit::MeasureOptions options;
  options.bytes = 2.0 * n * sizeof(float);
  options.flush_cache = true;
  std::cout << viewkit::measure([&] { kernel.run(); }, options) << '\n';
  return result.ok() ? 0 : 1;
}
