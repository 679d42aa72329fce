#include <iostream>

#include <viewkit/viewkit.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<float**> a("a", 1000, 300), c("c", 1000, 1000);
  viewkit::fill(a, viewkit::uniform(-1.0, 1.0, /*seed=*/1));  // The same bits on CPU and GPU.
  viewkit::gemm(1.0f, a, viewkit::transposed(a), 0.0f, c);
  viewkit::print(std::cout, c);
  std::cout << viewkit::sum(a, viewkit::Summation::reproducible) << '\n';  // These too.
}
