// A problem in the element types that the CUDA kernels know.
#pragma once

#include <Kokkos_Core.hpp>

#include <viewkit/detail/gemm/problem.hpp>

#include "cuda/complex.hpp"

namespace viewkit::detail::cuda {

template <class T>
GemmProblem<T> without_kokkos(const GemmProblem<T>& problem) {
  return problem;
}

template <class Real>
auto without_kokkos(const GemmProblem<Kokkos::complex<Real>>& problem) {
  return problem.template with_complex_type<Complex<Real>>();
}

}  // namespace viewkit::detail::cuda
