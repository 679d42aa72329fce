// The vendor's products: cuBLAS on a GPU, and on a CPU a loop over the library that --blas names.
#pragma once

#include <viewkit/detail/gemm/batch.hpp>

#include "products.hpp"

namespace viewkit::bench {

#ifdef KOKKOS_ENABLE_CUDA
template <class T>
inline constexpr cudaDataType cuda_type =
    sizeof(T) == 2                   ? (detail::float_digits<T> == 8 ? CUDA_R_16BF : CUDA_R_16F)
    : sizeof(detail::RealOf<T>) == 4 ? (detail::is_complex<T> ? CUDA_C_32F : CUDA_R_32F)
                                     : (detail::is_complex<T> ? CUDA_C_64F : CUDA_R_64F);

/// The accumulator's own precision, which is what SGEMM and DGEMM use by default.
template <class T>
inline constexpr cublasComputeType_t cuda_precision =
    sizeof(detail::RealOf<T>) == 4 ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F;
#endif

/// How BLAS is told of a matrix that is row-major or column-major.
struct BlasOperand {
  bool is_transposed;
  int leading;

  template <class T>
  explicit BlasOperand(const detail::Matrix<T>& x)
      : is_transposed(x.row_stride != 1 || x.column_stride < x.rows),
        leading(static_cast<int>(is_transposed ? x.row_stride : x.column_stride)) {}
};

/// For a line of dense problems. It has no `run` if there is no such library.
template <class Exec, class E, class T = E, class Result = E>
Contender vendor_gemm(const Bench& bench, const detail::GemmBatch<E, T, Result>& given) {
  const auto batch = BlasOperand(given.first.c).is_transposed ? given.transposed() : given;
  const auto p = batch.first;
  const detail::Axis line = batch.line();
  const BlasOperand a(p.a), b(p.b), c(p.c);
  const auto m = static_cast<int>(p.m()), n = static_cast<int>(p.n()), k = static_cast<int>(p.k());
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (detail::is_cuda<Exec>) {
    const auto form = [](BlasOperand x) { return x.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
    const auto one = [=, handle = bench.cublas()] {
      check_cublas(cublasGemmEx(handle, form(a), form(b), m, n, k, &p.alpha, p.a.data, cuda_type<E>,
                                a.leading, p.b.data, cuda_type<E>, b.leading, &p.beta, p.c.data,
                                cuda_type<Result>, c.leading, cuda_precision<T>,
                                CUBLAS_GEMM_DEFAULT));
    };
    const auto many = [=, handle = bench.cublas()] {
      check_cublas(cublasGemmStridedBatchedEx(
          handle, form(a), form(b), m, n, k, &p.alpha, p.a.data, cuda_type<E>, a.leading,
          line.step.x, p.b.data, cuda_type<E>, b.leading, line.step.y, &p.beta, p.c.data,
          cuda_type<Result>, c.leading, line.step.out, static_cast<int>(line.extent),
          cuda_precision<T>, CUBLAS_GEMM_DEFAULT));
    };
    return line.extent == 1 ? Contender{"cuBLAS", one} : Contender{"cuBLAS", many};
  }
#endif
  using Gemm = void(const char*, const char*, const int*, const int*, const int*, const T*,
                    const E*, const int*, const E*, const int*, const T*, Result*, const int*);
  constexpr const char* symbols[2][2] = {{"sgemm_", "dgemm_"}, {"cgemm_", "zgemm_"}};
  Gemm* const function =
      bench.blas<Gemm>(symbols[detail::is_complex<T>][sizeof(detail::RealOf<T>) == 8]);
  if (!function || !detail::runs_on_host<Exec>) return {};
  const auto multiply = [=](Index number) {
    const detail::Displacement at = line.step * number;
    function(a.is_transposed ? "T" : "N", b.is_transposed ? "T" : "N", &m, &n, &k, &p.alpha,
             p.a.data + at.x, &a.leading, p.b.data + at.y, &b.leading, &p.beta, p.c.data + at.out,
             &c.leading);
  };
  if (line.extent == 1) return {"BLAS", [=] { multiply(0); }};
  return {"BLAS", [=] { Kokkos::parallel_for(HostRange(0, line.extent), multiply); }};
}

}  // namespace viewkit::bench
