// Makes a parallel_reduce of your own give the same bits on every backend and thread count.
#include <cstdio>

#include <viewkit/reproducible.hpp>

struct Harmonic {
  KOKKOS_FUNCTION void operator()(int i, viewkit::ReproducibleAccumulator<double>& sum) const {
    sum += 1.0 / (i + 1);
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  viewkit::ReproducibleAccumulator<double> sum;
  Kokkos::parallel_reduce("harmonic", 1000000, Harmonic(), viewkit::ReproducibleSum<double>(sum));
  std::printf("%.17g\n", sum.value());
  return sum.value() == 14.392726722865724 ? 0 : 1;
}
