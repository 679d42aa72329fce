// The program whose size docs/packaging.md states.
#include <viewkit/dot.hpp>
#include <viewkit/gemm.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<double**> a("a", 100, 100), c("c", 100, 100);
  Kokkos::deep_copy(a, 1);
  viewkit::gemm(1, a, a, 0, c);
  return viewkit::dot(a, c) == 1e6 ? 0 : 1;
}
