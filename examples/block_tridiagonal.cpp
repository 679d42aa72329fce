// Solves many block tridiagonal systems with the kernel of block_thomas.hpp, and checks them.
// `viewkit-bench --filter block` times it beside the same from Kokkos Kernels.
#include <iostream>

#include "block_thomas.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using System = BlockThomas<double, 5>;  // The unknowns of Euler's equations in 3D.
  constexpr int lines = 1024, rows = 64;

  const System system = System::drawn(lines, rows);
  Kokkos::parallel_for("block Thomas", lines, system);

  const double residual = System::drawn(lines, rows).residual(system.b);
  std::cout << "relative residual " << residual << '\n';
  return viewkit::sum(system.failures) == 0 && residual < 1e-14 ? 0 : 1;
}
