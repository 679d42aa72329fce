// The other libraries' reductions, as calls that have all their temporary memory ready.
#pragma once

#include <functional>

#include <viewkit/detail/kokkos/spaces.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include <viewkit/detail/backend/cuda_check.hpp>
#endif

#include "harness.hpp"

namespace viewkit::bench {

struct RowOffsets {
  detail::Index* offsets;
  detail::Index columns;

  KOKKOS_FUNCTION void operator()(detail::Index row) const { offsets[row] = row * columns; }
};

template <class Exec, class T>
struct Peers {
  using Vector = Kokkos::View<T*, Exec>;

  Bench& bench;

  /// Empty without --blas.
  std::function<T()> dot(const Vector& x, const Vector& y) const {
    const char* const name = std::is_same_v<T, float> ? "cblas_sdot" : "cblas_ddot";
    const auto function = bench.blas<T(int, const T*, int, const T*, int)>(name);
    if (!function) return {};
    return [=] { return function(static_cast<int>(x.size()), x.data(), 1, y.data(), 1); };
  }

  struct KeepLargest {
    Vector v;

    KOKKOS_FUNCTION void operator()(detail::Index i, T& largest) const {
      if (v(i) > largest) largest = v(i);
    }
  };

  static std::function<T()> max(const Vector& v) {
    return [=] {
      T largest = 0;
      Kokkos::parallel_reduce("bench::max", detail::Range<Exec>(0, v.size()), KeepLargest{v},
                              Kokkos::Max<T>(largest));
      return largest;
    };
  }
};

#ifdef KOKKOS_ENABLE_CUDA
template <class T>
struct Peers<Kokkos::Cuda, T> {
  using Vector = Kokkos::View<T*, Kokkos::Cuda>;

  Bench& bench;

  std::function<T()> dot(const Vector& x, const Vector& y) const {
    return [=, handle = bench.cublas()] {
      T result = 0;
      call_dot(handle, x, y, &result);
      return result;
    };
  }

  std::function<void()> queued_dot(const Vector& x, const Vector& y, const Vector& out) const {
    return [=, handle = bench.cublas()] {
      check_cublas(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
      call_dot(handle, x, y, out.data());
      check_cublas(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    };
  }

  static std::function<T()> sum(const Vector& v) {
    return to_host([=](void* room, std::size_t& bytes, T* out) {
      return cub::DeviceReduce::Sum(room, bytes, v.data(), out, static_cast<int>(v.size()),
                                    stream());
    });
  }

  static std::function<T()> max(const Vector& v) {
    return to_host([=](void* room, std::size_t& bytes, T* out) {
      return cub::DeviceReduce::Max(room, bytes, v.data(), out, static_cast<int>(v.size()),
                                    stream());
    });
  }

  struct Product {
    const T* x;
    const T* y;

    KOKKOS_FUNCTION T operator()(detail::Index i) const { return x[i] * y[i]; }
  };

  static std::function<void()> segmented_dot(
      const Vector& x, const Vector& y, const Kokkos::View<detail::Index*, Kokkos::Cuda>& offsets,
      const Vector& out) {
    const auto products = thrust::make_transform_iterator(
        thrust::counting_iterator<detail::Index>(0), Product{x.data(), y.data()});
    return with_room([=](void* room, std::size_t& bytes) {
      return cub::DeviceSegmentedReduce::Sum(room, bytes, products, out.data(),
                                             static_cast<int>(out.size()), offsets.data(),
                                             offsets.data() + 1, stream());
    });
  }

 private:
  static cudaStream_t stream() { return Kokkos::Cuda().cuda_stream(); }

  static void call_dot(cublasHandle_t handle, const Vector& x, const Vector& y, T* result) {
    const auto n = static_cast<int>(x.size());
    if constexpr (std::is_same_v<T, float>) {
      check_cublas(cublasSdot(handle, n, x.data(), 1, y.data(), 1, result));
    } else {
      check_cublas(cublasDdot(handle, n, x.data(), 1, y.data(), 1, result));
    }
  }

  template <class Call>
  static std::function<void()> with_room(const Call& call) {
    std::size_t size = 0;
    detail::check_cuda("CUB", call(nullptr, size));
    const Kokkos::View<char*, Kokkos::Cuda> room("CUB", size);
    return [=] {
      std::size_t bytes = size;
      detail::check_cuda("CUB", call(room.data(), bytes));
    };
  }

  /// The quickest way to a value on the host: CUB writes it to pinned memory.
  template <class Call>
  static std::function<T()> to_host(const Call& call) {
    const Kokkos::View<T, Kokkos::CudaHostPinnedSpace> result("result");
    const auto run =
        with_room([=](void* room, std::size_t& bytes) { return call(room, bytes, result.data()); });
    return [=] {
      run();
      detail::check_cuda("CUB", cudaStreamSynchronize(stream()));
      return result();
    };
  }
};
#endif

}  // namespace viewkit::bench
