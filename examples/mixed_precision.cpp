// One product in three precisions. The Views alone say which: A and B may be narrower than C.
#include <iostream>

#include <viewkit/viewkit.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Half = Kokkos::Experimental::half_t;  // Without a GPU, Kokkos makes this float.
  const int n = 256;

  const Kokkos::View<float**> a("a", n, n), rough("rough", n, n);
  const Kokkos::View<double**> precise("precise", n, n);
  viewkit::fill(a, viewkit::uniform(0.0, 1.0, /*seed=*/1));
  viewkit::gemm(1, a, a, 0, precise);  // Every term is exact, and they are added in double.

  const Kokkos::View<Half**> narrow("narrow", n, n);
  viewkit::convert(narrow, a);
  viewkit::gemm(1, narrow, narrow, 0, rough);  // On tensor cores, where there are any.

  // Rounding the two operands to half changes each term by up to 2^-10.
  const auto check = viewkit::compare(rough, precise, viewkit::Tolerance::relative(1e-3));
  std::cout << check << '\n';
  return check.ok() ? 0 : 1;
}
