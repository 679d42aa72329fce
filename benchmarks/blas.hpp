// The vendor's vector routines: cuBLAS on a GPU, and on a CPU the library that --blas names.
#pragma once

#include "harness.hpp"

namespace viewkit::bench {

/// Matrices are column-major. Ask `exists()` first.
template <class Exec, class T>
class Blas {
 public:
  static constexpr const char* name = "BLAS";

  explicit Blas(const Bench& bench) {
    const auto find = [&](auto*& function, const std::string& routine) {
      using Function = std::remove_reference_t<decltype(*function)>;
      function = bench.blas<Function>(((sizeof(T) == 4 ? "cblas_s" : "cblas_d") + routine).c_str());
    };
    find(axpy_, "axpy");
    find(scal_, "scal");
    find(nrm2_, "nrm2");
    find(gemv_, "gemv");
  }

  bool exists() const { return axpy_ && scal_ && nrm2_ && gemv_; }
  void axpy(int n, T alpha, const T* x, T* y) const { axpy_(n, alpha, x, 1, y, 1); }
  void scal(int n, T alpha, T* x) const { scal_(n, alpha, x, 1); }
  T nrm2(int n, const T* x) const { return nrm2_(n, x, 1); }
  void gemv(bool transposes, int rows, int columns, const T* a, const T* x, T* y) const {
    constexpr int column_major = 102, plain = 111, transposed = 112;
    gemv_(column_major, transposes ? transposed : plain, rows, columns, 1, a, rows, x, 1, 0, y, 1);
  }

 private:
  void (*axpy_)(int, T, const T*, int, T*, int) = nullptr;
  void (*scal_)(int, T, T*, int) = nullptr;
  T (*nrm2_)(int, const T*, int) = nullptr;
  void (*gemv_)(int, int, int, int, T, const T*, int, const T*, int, T, T*, int) = nullptr;
};

#ifdef KOKKOS_ENABLE_CUDA
template <class T>
class Blas<Kokkos::Cuda, T> {
 public:
  static constexpr const char* name = "cuBLAS";

  explicit Blas(const Bench& bench) : handle_(bench.cublas()) {}

  bool exists() const { return true; }
  void axpy(int n, T alpha, const T* x, T* y) const {
    call(cublasSaxpy, cublasDaxpy, n, &alpha, x, 1, y, 1);
  }
  void scal(int n, T alpha, T* x) const { call(cublasSscal, cublasDscal, n, &alpha, x, 1); }
  T nrm2(int n, const T* x) const {
    T result = 0;
    call(cublasSnrm2, cublasDnrm2, n, x, 1, &result);
    return result;
  }
  void gemv(bool transposes, int rows, int columns, const T* a, const T* x, T* y) const {
    const T one = 1, zero = 0;
    call(cublasSgemv, cublasDgemv, transposes ? CUBLAS_OP_T : CUBLAS_OP_N, rows, columns, &one, a,
         rows, x, 1, &zero, y, 1);
  }

 private:
  template <class ForFloat, class ForDouble, class... Arguments>
  void call(ForFloat for_float, ForDouble for_double, Arguments... arguments) const {
    check_cublas(std::get<std::is_same_v<T, double>>(std::pair(for_float, for_double))(
        handle_, arguments...));
  }

  cublasHandle_t handle_;
};
#endif

}  // namespace viewkit::bench
