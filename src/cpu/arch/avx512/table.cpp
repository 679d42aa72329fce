// The table for AVX-512: 24 of the 32 registers hold a tile of C.
#include <immintrin.h>

#include "cpu/arch/architecture.hpp"
#include "cpu/gemm/microkernel.hpp"
#include "cpu/reduce/kernels.hpp"
#include "cpu/solve/kernels.hpp"
#include "cpu/vector/axpby.hpp"
#include "cpu/vector/moduli.hpp"

namespace viewkit::detail::cpu {
namespace {

/// GCC would fetch a mask from the stack in every turn of a loop.
template <class Mask>
Mask in_mask_register(Mask mask) {
  asm("" : "+Yk"(mask));
  return mask;
}

template <class Real>
struct Avx512;

template <>
struct Avx512<float> {
  using Real = float;
  using Pack = __m512;
  static constexpr int lanes = 16;

  static __mmask16 first(int n) { return in_mask_register(static_cast<__mmask16>((1U << n) - 1)); }
  static Pack broadcast(Real x) { return _mm512_set1_ps(x); }
  static Pack multiply_add(Pack a, Pack b, Pack c) { return _mm512_fmadd_ps(a, b, c); }
  static Pack square_root(Pack v) { return _mm512_maskz_sqrt_ps(-1, v); }
  static Pack load(const Real* p) { return _mm512_loadu_ps(p); }
  static Pack load(const Float16* p) {
    return _mm512_maskz_cvtph_ps(0xffff, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(p)));
  }
  static Pack load(const Real* p, int n) { return _mm512_maskz_loadu_ps(first(n), p); }
  static void store(Real* p, Pack v) { _mm512_storeu_ps(p, v); }
  static void store(Float16* p, Pack v) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(p),
                        _mm512_maskz_cvtps_ph(0xffff, v, _MM_FROUND_TO_NEAREST_INT));
  }
  static void store(Real* p, Pack v, int n) { _mm512_mask_storeu_ps(p, first(n), v); }
  static void zip(Pack& a, Pack& b) {
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i high = _mm512_add_epi32(low, _mm512_set1_epi32(lanes / 2));
    const Pack first_half = _mm512_permutex2var_ps(a, low, b);
    b = _mm512_permutex2var_ps(a, high, b);
    a = first_half;
  }
};

template <>
struct Avx512<double> {
  using Real = double;
  using Pack = __m512d;
  static constexpr int lanes = 8;

  static __mmask8 first(int n) { return in_mask_register(static_cast<__mmask8>((1U << n) - 1)); }
  static Pack broadcast(Real x) { return _mm512_set1_pd(x); }
  static Pack multiply_add(Pack a, Pack b, Pack c) { return _mm512_fmadd_pd(a, b, c); }
  static Pack square_root(Pack v) { return _mm512_maskz_sqrt_pd(-1, v); }
  static Pack load(const Real* p) { return _mm512_loadu_pd(p); }
  static Pack load(const Real* p, int n) { return _mm512_maskz_loadu_pd(first(n), p); }
  static void store(Real* p, Pack v) { _mm512_storeu_pd(p, v); }
  static void store(Real* p, Pack v, int n) { _mm512_mask_storeu_pd(p, first(n), v); }
  static void zip(Pack& a, Pack& b) {
    const __m512i low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    const __m512i high = _mm512_add_epi64(low, _mm512_set1_epi64(lanes / 2));
    const Pack first_half = _mm512_permutex2var_pd(a, low, b);
    b = _mm512_permutex2var_pd(a, high, b);
    a = first_half;
  }
};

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
    sum_kernels_for<Avx512<float>, Avx512<double>>,
    axpby_kernels_here,
    moduli_kernels_for<Avx512<double>>,
    solve_kernels_for<Avx512<float>, Avx512<double>, /*tile_width=*/4>};

}  // namespace viewkit::detail::cpu
