// The vendor's eigensolvers, SVDs and QR: cuSOLVER's and cuBLAS's batched ones on a GPU, and on a
// CPU a parallel loop over the LAPACK of the library that --blas names.
#pragma once

#include "vendor_solves.hpp"

namespace viewkit::bench {

/// Dense and column-major. The eigenvectors and the QR factors replace the matrices.
template <class T>
struct VendorOperands {
  AnyStack<T> as, values, us, vs;

  int count() const { return as.extent_int(0); }
  int m() const { return as.extent_int(1); }
  int n() const { return as.extent_int(2); }
};

/// Each function gives a run for every routine that can do the job, and none if there is no
/// library.
template <class Exec, class T>
class VendorFactorisations {
 public:
  static constexpr const char *name = "LAPACK", *qr_name = name;
  static constexpr bool transposes_v = true;

  VendorFactorisations(const Bench& bench, const VendorOperands<T>& operands)
      : bench_(bench), x_(operands) {}

  Runs eigh() const {
    const auto syev =
        find<void(Text, Text, Int, T*, Int, T*, T*, Int, int*, Length, Length)>("syev");
    const auto syevd =
        find<void(Text, Text, Int, T*, Int, T*, T*, Int, int*, Int, int*, Length, Length)>("syevd");
    const int n = x_.n();
    Runs runs;
    if (syev)
      runs.push_back(for_each([=](T* a, T* w, T*, T*, T* work, int*, int* info) {
        syev("V", "L", &n, a, &n, w, work, &size, info, 1, 1);
      }));
    if (syevd)
      runs.push_back(for_each([=](T* a, T* w, T*, T*, T* work, int* ints, int* info) {
        syevd("V", "L", &n, a, &n, w, work, &size, ints, &size, info, 1, 1);
      }));
    return runs;
  }

  Runs svd() const {
    const auto gesvd = find<void(Text, Text, Int, Int, T*, Int, T*, T*, Int, T*, Int, T*, Int, int*,
                                 Length, Length)>("gesvd");
    const auto gesdd =
        find<void(Text, Int, Int, T*, Int, T*, T*, Int, T*, Int, T*, Int, int*, int*, Length)>(
            "gesdd");
    const int m = x_.m(), n = x_.n();
    Runs runs;
    if (gesvd)
      runs.push_back(for_each([=](T* a, T* w, T* u, T* v, T* work, int*, int* info) {
        gesvd("S", "S", &m, &n, a, &m, w, u, &m, v, &n, work, &size, info, 1, 1);
      }));
    if (gesdd)
      runs.push_back(for_each([=](T* a, T* w, T* u, T* v, T* work, int* ints, int* info) {
        gesdd("S", &m, &n, a, &m, w, u, &m, v, &n, work, &size, ints, info, 1);
      }));
    return runs;
  }

  Runs qr() const {
    const auto geqrf = find<void(Int, Int, T*, Int, T*, T*, Int, int*)>("geqrf");
    if (!geqrf) return {};
    const int m = x_.m(), n = x_.n();
    return {for_each([=](T* a, T* taus, T*, T*, T* work, int*, int* info) {
      geqrf(&m, &n, a, &m, taus, work, &size, info);
    })};
  }

 private:
  using Int = const int*;
  using Text = const char*;
  using Length = std::size_t;
  static constexpr int size = 1 << 15;

  template <class Function>
  Function* find(const std::string& routine) const {
    return bench_.blas<Function>(((sizeof(T) == 4 ? 's' : 'd') + routine + '_').c_str());
  }
  template <class Call>
  std::function<void()> for_each(const Call& call) const {
    return [x = x_, call] {
      Kokkos::parallel_for(HostRange(0, x.count()), [&](Index i) {
        T work[size];
        int ints[size], info = 0;
        call(&x.as(i, 0, 0), &x.values(i, 0, 0), &x.us(i, 0, 0), &x.vs(i, 0, 0), work, ints, &info);
      });
    };
  }

  const Bench& bench_;
  VendorOperands<T> x_;
};

#ifdef KOKKOS_ENABLE_CUDA
/// Workspace and arrays of pointers are made beforehand. cuSOLVER's tolerances are its defaults.
template <class T>
class VendorFactorisations<Kokkos::Cuda, T> {
 public:
  static constexpr const char *name = "cuSOLVER", *qr_name = "cuBLAS";
  static constexpr bool transposes_v = false;

  VendorFactorisations(const Bench& bench, const VendorOperands<T>& operands)
      : bench_(bench), x_(operands), infos_("infos", x_.count()) {}

  Runs eigh() const {
    static const syevjInfo_t jacobi = created(cusolverDnCreateSyevjInfo);
    const int n = x_.n(), count = x_.count();
    Runs runs;
    if (n <= most_jacobi_side) {
      int size = 0;
      check_cusolver(for_type<T>(cusolverDnSsyevjBatched_bufferSize,
                                 cusolverDnDsyevjBatched_bufferSize)(
          cusolver(), vectors, lower, n, x_.as.data(), n, x_.values.data(), &size, jacobi, count));
      runs.emplace_back([*this, n, count, size, work = Kokkos::View<T*>("work", size)] {
        check_cusolver(for_type<T>(cusolverDnSsyevjBatched, cusolverDnDsyevjBatched)(
            cusolver(), vectors, lower, n, x_.as.data(), n, x_.values.data(), work.data(), size,
            infos_.data(), jacobi, count));
      });
    }
#if CUSOLVER_VERSION >= 11701
    static const cusolverDnParams_t parameters = created(cusolverDnCreateParams);
    const cudaDataType type = for_type<T>(CUDA_R_32F, CUDA_R_64F);
    // It wants a quarter of a megabyte for each matrix, so it takes a large batch in parts.
    constexpr std::size_t most_bytes = std::size_t{16} << 30;
    std::size_t bytes = SIZE_MAX, host_bytes = 0;
    int part = 2 * count;
    while (bytes > most_bytes) {
      part = (part + 1) / 2;
      check_cusolver(cusolverDnXsyevBatched_bufferSize(
          cusolver(), parameters, vectors, lower, n, type, x_.as.data(), n, type, x_.values.data(),
          type, &bytes, &host_bytes, part));
    }
    runs.emplace_back([*this, n, count, part, type, work = Kokkos::View<char*>("work", bytes),
                       host = Kokkos::View<char*, Kokkos::HostSpace>("host", host_bytes)] {
      for (int first = 0; first < count; first += part) {
        check_cusolver(cusolverDnXsyevBatched(
            cusolver(), parameters, vectors, lower, n, type, x_.as.data() + Index{first} * n * n, n,
            type, x_.values.data() + Index{first} * n, type, work.data(), work.size(), host.data(),
            host.size(), infos_.data(), std::min(part, count - first)));
      }
    });
#endif
    return runs;
  }

  /// Its U is m x m, of which the first columns count.
  Runs svd() const {
    static const gesvdjInfo_t jacobi = created(cusolverDnCreateGesvdjInfo);
    const int m = x_.m(), n = x_.n(), count = x_.count();
    if (m > most_jacobi_side) return {};
    int size = 0;
    check_cusolver(
        for_type<T>(cusolverDnSgesvdjBatched_bufferSize, cusolverDnDgesvdjBatched_bufferSize)(
            cusolver(), vectors, m, n, x_.as.data(), m, x_.values.data(), x_.us.data(), m,
            x_.vs.data(), n, &size, jacobi, count));
    return {[*this, m, n, count, size, work = Kokkos::View<T*>("work", size)] {
      check_cusolver(for_type<T>(cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched)(
          cusolver(), vectors, m, n, x_.as.data(), m, x_.values.data(), x_.us.data(), m,
          x_.vs.data(), n, work.data(), size, infos_.data(), jacobi, count));
    }};
  }

  Runs qr() const {
    return {[*this, as = Pointers<T>(x_.as), taus = Pointers<T>(x_.values)] {
      int info = 0;
      check_cublas(for_type<T>(cublasSgeqrfBatched, cublasDgeqrfBatched)(
          bench_.cublas(), x_.m(), x_.n(), as.data(), x_.m(), taus.data(), &info, x_.count()));
    }};
  }

 private:
  static constexpr int most_jacobi_side = 32;
  static constexpr cusolverEigMode_t vectors = CUSOLVER_EIG_MODE_VECTOR;
  static constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;

  template <class Handle>
  static Handle created(cusolverStatus_t (*create)(Handle*)) {
    Handle handle = nullptr;
    check_cusolver(create(&handle));
    return handle;
  }

  const Bench& bench_;
  VendorOperands<T> x_;
  Kokkos::View<int*> infos_;
};
#endif

}  // namespace viewkit::bench
