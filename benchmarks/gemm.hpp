// What the GEMM suites share: names of types, and the error of a result.
#pragma once

#include <string>

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/gemm/problem.hpp>
#include <viewkit/detail/kokkos/compat.hpp>

#include "harness.hpp"

namespace viewkit::bench {

using detail::Index;

template <class T>
std::string type_name() {
  return std::string(detail::is_complex<T> ? "complex-" : "") +
         (sizeof(detail::RealOf<T>) == 4 ? "float" : "double");
}

#ifdef KOKKOS_ENABLE_CUDA
template <class T>
inline constexpr cudaDataType cuda_type =
    sizeof(detail::RealOf<T>) == 4 ? (detail::is_complex<T> ? CUDA_C_32F : CUDA_R_32F)
                                   : (detail::is_complex<T> ? CUDA_C_64F : CUDA_R_64F);

/// The operands' own precision, which is what SGEMM and DGEMM use by default.
template <class T>
inline constexpr cublasComputeType_t cuda_precision =
    sizeof(detail::RealOf<T>) == 4 ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F;
#endif

/// Checks scattered entries of C = A B, the last corner among them, against sums in double. For
/// double operands that shows agreement to within rounding, not which side is nearer.
template <class Exec, class T>
struct GemmError {
  using Wide = std::conditional_t<detail::is_complex<T>, Kokkos::complex<double>, double>;
  static constexpr int samples = 1024;

  detail::GemmProblem<T> problem;

  KOKKOS_INLINE_FUNCTION static double magnitude(double x) { return x < 0 ? -x : x; }
  KOKKOS_INLINE_FUNCTION static double magnitude(Kokkos::complex<double> x) {
    return Kokkos::abs(x);
  }

  KOKKOS_INLINE_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Exec>::member_type& team,
                                         double& worst) const {
    const Index i = problem.m() - 1 - team.league_rank() * Index{104729} % problem.m();
    const Index j = problem.n() - 1 - team.league_rank() / 4 * Index{7919} % problem.n();
    Wide exact = 0;
    double scale = 0;
    const auto term = [&](Index p) { return Wide(problem.a(i, p)) * Wide(problem.b(p, j)); };
    const auto terms = Kokkos::TeamThreadRange(team, problem.k());
    Kokkos::parallel_reduce(terms, [&](Index p, Wide& sum) { sum += term(p); }, exact);
    Kokkos::parallel_reduce(terms, [&](Index p, double& sum) { sum += magnitude(term(p)); }, scale);
    const double error = magnitude(Wide(problem.c(i, j)) - exact) / scale;
    worst = detail::greater(worst, error < 1 ? error : 1.0);  // NaN counts as 1.
  }

  /// The largest error, relative to |A||B|.
  double operator()() const {
    double worst = 0;
    const int count = problem.k() > 100000 ? 16 : samples;
    Kokkos::parallel_reduce("bench::gemm_error", Kokkos::TeamPolicy<Exec>(count, Kokkos::AUTO),
                            *this, Kokkos::Max<double>(worst));
    return worst;
  }
};

}  // namespace viewkit::bench
