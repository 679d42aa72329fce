// The vectors of AVX-512. gemm/simd.hpp lists their operations.
#pragma once

#include <immintrin.h>

#include <viewkit/detail/core/half.hpp>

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

}  // namespace
}  // namespace viewkit::detail::cpu
