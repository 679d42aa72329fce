#include <viewkit/fill.hpp>
#include <viewkit/gemm.hpp>
#include <viewkit/mirror.hpp>

/// An entry of the product of two n x n matrices, of twos and of threes.
double product_entry(int n) {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<double**> a("a", n, n), b("b", n, n), c("c", n, n);
  viewkit::fill(a, viewkit::constant(2));
  viewkit::fill(b, viewkit::constant(3));
  viewkit::gemm(1.0, a, b, 0.0, c);
  return viewkit::to_host(c)(n - 1, n - 1);
}
