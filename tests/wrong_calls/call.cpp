// The arguments of the calls in calls.txt.
#include <viewkit/viewkit.hpp>

#include <Kokkos_DualView.hpp>

#ifndef VIEWKIT_CALL
#define VIEWKIT_CALL gemm(1, matrix, matrix, 0, matrix)
#endif

namespace viewkit::test {

struct Opaque {};

struct Arguments {
  Kokkos::View<float> scalar;
  Kokkos::View<float*> vector;
  Kokkos::View<float**> matrix;
  Kokkos::View<float***> batch;
  Kokkos::View<const float*> const_vector;
  Kokkos::View<const float**> const_matrix;
  Kokkos::View<double*> doubles;
  Kokkos::View<double**> double_matrix;
  Kokkos::View<int*> integers;
  Kokkos::View<Kokkos::complex<float>*> complex_vector;
  Kokkos::View<Opaque*> opaque;
  Kokkos::DualView<float*> dual;
  std::vector<float> no_view;
  Kokkos::complex<float> complex_number;
  Kokkos::View<float[3]> static_three;
  mutable float two[2], three[3], two_by_three[2][3];
  float constants[2];

  void call() const { VIEWKIT_CALL; }
};

}  // namespace viewkit::test
