// A matrix product: computed, checked against a portable path in double, and timed.
#include <iostream>

#include <viewkit/viewkit.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int n = 1024;

  const Kokkos::View<float**> a("a", n, n), b("b", n, n), c("c", n, n);
  viewkit::fill(a, viewkit::uniform(0.0, 1.0, /*seed=*/1));
  viewkit::fill(b, viewkit::uniform(0.0, 1.0, /*seed=*/2));

  viewkit::MeasureOptions options;
  options.flops = 2.0 * n * n * n;
  const auto speed =
      viewkit::measure([&] { viewkit::gemm(1, a, viewkit::transposed(b), 0, c); }, options);

  const Kokkos::View<double**> wide_a("wide a", n, n), wide_b("wide b", n, n),
      expected("expected", n, n);
  Kokkos::deep_copy(wide_a, a);
  Kokkos::deep_copy(wide_b, b);
  viewkit::gemm(1, wide_a, viewkit::transposed(wide_b), 0, expected, viewkit::GemmPath::tiled);
  const auto check = viewkit::compare(c, expected, viewkit::Tolerance::relative(1e-5));

  std::cout << "GEMM of " << n << " x " << n << " floats on " << viewkit::device_info().name
            << "\n  relative L1 error " << check.relative_l1_error << "\n  " << speed << '\n'
            << (check.ok() ? "PASSED" : "FAILED") << '\n';
  return check.ok() ? 0 : 1;
}
