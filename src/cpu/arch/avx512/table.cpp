// The table for AVX-512: 24 of the 32 registers hold a tile of C.
#include "cpu/arch/architecture.hpp"
#include "cpu/arch/avx512/simd.hpp"
#include "cpu/gemm/microkernel.hpp"
#include "cpu/reduce/kernels.hpp"

namespace viewkit::detail::cpu {
namespace {

/// A part of a register, for rows so short that a whole one would mostly span two cache lines.
template <class T, int bytes>
struct Narrow {
  using Real = T;
  using Pack [[gnu::vector_size(bytes)]] = T;
  using Floats [[gnu::vector_size(bytes)]] = float;
  static constexpr int lanes = bytes / sizeof(T);

  static __mmask8 first(int n) {
    return in_mask_register(static_cast<__mmask8>((1U << n * sizeof(T) / 4) - 1));
  }
  static Pack broadcast(Real x) { return x - Pack{}; }
  static Pack multiply_add(Pack a, Pack b, Pack c) {
    if constexpr (bytes == 32) {
      if constexpr (sizeof(T) == 4) return _mm256_fmadd_ps(a, b, c);
      if constexpr (sizeof(T) == 8) return _mm256_fmadd_pd(a, b, c);
    } else {
      if constexpr (sizeof(T) == 4) return _mm_fmadd_ps(a, b, c);
      if constexpr (sizeof(T) == 8) return _mm_fmadd_pd(a, b, c);
    }
  }
  static Pack load(const Real* p, int n = lanes) {
    if constexpr (bytes == 32) return Pack(_mm256_maskz_loadu_ps(first(n), p));
    if constexpr (bytes == 16) return Pack(_mm_maskz_loadu_ps(first(n), p));
  }
  static void store(Real* p, Pack v, int n = lanes) {
    if constexpr (bytes == 32) _mm256_mask_storeu_ps(p, first(n), Floats(v));
    if constexpr (bytes == 16) _mm_mask_storeu_ps(p, first(n), Floats(v));
  }
};

template <class Real>
constexpr GemmKernels<Real> gemm_kernels() {
  GemmKernels<Real> kernels = gemm_kernels_for<Avx512<Real>, 8, 8, 8, 6>;
  add_narrow_tiles<Narrow<Real, 32>>(kernels.narrow[0], std::make_integer_sequence<int, 8>());
  add_narrow_tiles<Narrow<Real, 16>>(kernels.narrow[1], std::make_integer_sequence<int, 8>());
  return kernels;
}

}  // namespace

// Measured on two Xeons: Ice Lake (2 cores, 1.25 MiB of level 2 each) and Emerald Rapids (16
// hardware threads, 2 MiB of level 2 for each two).
constexpr Architecture avx512{
    "avx512",
    gemm_kernels<float>(),
    gemm_kernels<double>(),
    {/*block_depth=*/512, /*block_bytes=*/512 << 10, /*block_rows=*/1024, /*unpacked_rows=*/24,
     /*unpacked_bytes=*/64 << 10, /*parts_per_thread=*/8},
    sum_kernels_for<Avx512<float>, Avx512<double>>};

}  // namespace viewkit::detail::cpu
