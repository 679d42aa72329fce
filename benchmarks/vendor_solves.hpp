// The vendor's solves: the batched ones of cuBLAS and cuSOLVER on a GPU, and on a CPU a parallel
// loop over the LAPACK of the library that --blas names.
#pragma once

#ifdef KOKKOS_ENABLE_CUDA
#include <cusolverDn.h>
#endif

#include "systems.hpp"

namespace viewkit::bench {

/// For dense column-major matrices, and one right-hand side each. Pivots count from 1. Ask
/// `exists()` first.
template <class Exec, class T>
class VendorSolves {
 public:
  static constexpr const char *name = "LAPACK", *cholesky_name = name;

  VendorSolves(const Bench& bench, const AnyStack<T>& as, const AnyStack<T>& bs,
               const AnyStack<int>& pivots)
      : as_(as), bs_(bs), pivots_(pivots), m_(as.extent_int(1)), n_(as.extent_int(2)) {
    const auto find = [&](auto*& function, const std::string& routine) {
      using Function = std::remove_reference_t<decltype(*function)>;
      function = bench.blas<Function>(((sizeof(T) == 4 ? 's' : 'd') + routine + '_').c_str());
    };
    find(getrf_, "getrf");
    find(gesv_, "gesv");
    find(potrf_, "potrf");
    find(gelsy_, "gelsy");
  }

  bool exists() const { return getrf_ && gesv_ && potrf_ && gelsy_; }

  void lu() const {
    for_each([&](T* a, T*, int* pivots, int* info) { getrf_(&n_, &n_, a, &n_, pivots, info); });
  }
  void solve() const {
    for_each([&](T* a, T* b, int* pivots, int* info) {
      gesv_(&n_, &one, a, &n_, pivots, b, &n_, info);
    });
  }
  void cholesky(bool is_upper) const {
    for_each(
        [&](T* a, T*, int*, int* info) { potrf_(is_upper ? "U" : "L", &n_, a, &n_, info, 1); });
  }
  void least_squares() const {
    for_each([&](T* a, T* b, int* pivots, int* info) {
      constexpr int size = 1 << 14;
      const T rcond = std::numeric_limits<T>::epsilon() * m_;
      T work[size];
      int rank = 0;
      std::fill_n(pivots, n_, 0);
      gelsy_(&m_, &n_, &one, a, &m_, b, &m_, pivots, &rcond, &rank, work, &size, info);
    });
  }

 private:
  using Int = const int*;
  static constexpr int one = 1;

  template <class Call>
  void for_each(const Call& call) const {
    Kokkos::parallel_for(HostRange(0, as_.extent(0)), [&](Index i) {
      int info = 0;
      call(&as_(i, 0, 0), &bs_(i, 0, 0), &pivots_(i, 0, 0), &info);
    });
  }

  AnyStack<T> as_;
  AnyStack<T> bs_;
  AnyStack<int> pivots_;
  int m_;
  int n_;
  void (*getrf_)(Int, Int, T*, Int, int*, int*) = nullptr;
  void (*gesv_)(Int, Int, T*, Int, int*, T*, Int, int*) = nullptr;
  void (*potrf_)(const char*, Int, T*, Int, int*, std::size_t) = nullptr;
  void (*gelsy_)(Int, Int, Int, T*, Int, T*, Int, int*, const T*, int*, T*, Int, int*) = nullptr;
};

#ifdef KOKKOS_ENABLE_CUDA
inline void check_cusolver(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS) throw Error("cuSOLVER: status " + std::to_string(status));
}

/// On the default instance's stream.
inline cusolverDnHandle_t cusolver() {
  static const cusolverDnHandle_t shared = [] {
    cusolverDnHandle_t handle = nullptr;
    check_cusolver(cusolverDnCreate(&handle));
    check_cusolver(cusolverDnSetStream(handle, Kokkos::Cuda().cuda_stream()));
    return handle;
  }();
  return shared;
}

template <class T, class ForFloat, class ForDouble>
auto for_type(ForFloat for_float, ForDouble for_double) {
  return std::get<std::is_same_v<T, double>>(std::pair(for_float, for_double));
}

/// To each matrix of a stack, on the device.
template <class T>
struct Pointers {
  AnyStack<T> stack;
  Kokkos::View<std::uintptr_t*> addresses;

  explicit Pointers(const AnyStack<T>& given)
      : stack(given), addresses("addresses", given.extent(0)) {
    Kokkos::parallel_for(addresses.size(), *this);
  }
  KOKKOS_INLINE_FUNCTION void operator()(int i) const { data()[i] = &stack(i, 0, 0); }
  KOKKOS_INLINE_FUNCTION T** data() const { return reinterpret_cast<T**>(addresses.data()); }
};

/// The arrays of pointers are made beforehand.
template <class T>
class VendorSolves<Kokkos::Cuda, T> {
 public:
  static constexpr const char *name = "cuBLAS", *cholesky_name = "cuSOLVER";

  VendorSolves(const Bench& bench, const AnyStack<T>& as, const AnyStack<T>& bs,
               const AnyStack<int>& pivots)
      : handle_(bench.cublas()),
        count_(as.extent_int(0)),
        m_(as.extent_int(1)),
        n_(as.extent_int(2)),
        as_(as),
        bs_(bs),
        pivots_(pivots.data()),
        infos_("infos", count_) {}

  bool exists() const { return true; }

  void lu() const {
    check_cublas(for_type<T>(cublasSgetrfBatched, cublasDgetrfBatched)(
        handle_, n_, as_.data(), n_, pivots_, infos_.data(), count_));
  }
  void solve() const {
    lu();
    int info = 0;
    check_cublas(for_type<T>(cublasSgetrsBatched, cublasDgetrsBatched)(
        handle_, CUBLAS_OP_N, n_, 1, as_.data(), n_, pivots_, bs_.data(), n_, &info, count_));
  }
  void cholesky(bool is_upper) const {
    check_cusolver(for_type<T>(cusolverDnSpotrfBatched, cusolverDnDpotrfBatched)(
        cusolver(), is_upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER, n_, as_.data(), n_,
        infos_.data(), count_));
  }
  void least_squares() const {
    int info = 0;
    check_cublas(for_type<T>(cublasSgelsBatched, cublasDgelsBatched)(
        handle_, CUBLAS_OP_N, m_, n_, 1, as_.data(), m_, bs_.data(), m_, &info, nullptr, count_));
  }

 private:
  cublasHandle_t handle_;
  int count_;
  int m_;
  int n_;
  Pointers<T> as_;
  Pointers<T> bs_;
  int* pivots_;
  Kokkos::View<int*> infos_;
};
#endif

}  // namespace viewkit::bench
