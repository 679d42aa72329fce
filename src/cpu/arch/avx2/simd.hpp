// The vectors of AVX2 with FMA. gemm/simd.hpp lists their operations.
#pragma once

#include <immintrin.h>

#include <viewkit/detail/core/half.hpp>

namespace viewkit::detail::cpu {
namespace {

template <class Real>
struct Avx2;

// Whole vectors avoid the masked store, which AMD's CPUs before Zen 4 run as microcode.

template <>
struct Avx2<float> {
  using Real = float;
  using Pack = __m256;
  static constexpr int lanes = 8;

  static __m256i first(int n) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(n), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  }
  static Pack broadcast(Real x) { return _mm256_set1_ps(x); }
  static Pack multiply_add(Pack a, Pack b, Pack c) { return _mm256_fmadd_ps(a, b, c); }
  static Pack square_root(Pack v) { return _mm256_sqrt_ps(v); }
  static Pack load(const Real* p) { return _mm256_loadu_ps(p); }
  static Pack load(const Float16* p) {
    return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(p)));
  }
  static Pack load(const Real* p, int n) { return _mm256_maskload_ps(p, first(n)); }
  static void store(Real* p, Pack v) { _mm256_storeu_ps(p, v); }
  static void store(Float16* p, Pack v) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(p), _mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
  }
  static void store(Real* p, Pack v, int n) {
    n == lanes ? store(p, v) : _mm256_maskstore_ps(p, first(n), v);
  }
  static void zip(Pack& a, Pack& b) {
    const Pack low = _mm256_unpacklo_ps(a, b);
    const Pack high = _mm256_unpackhi_ps(a, b);
    a = _mm256_permute2f128_ps(low, high, 0x20);
    b = _mm256_permute2f128_ps(low, high, 0x31);
  }
};

template <>
struct Avx2<double> {
  using Real = double;
  using Pack = __m256d;
  static constexpr int lanes = 4;

  static __m256i first(int n) {
    return _mm256_cmpgt_epi64(_mm256_set1_epi64x(n), _mm256_setr_epi64x(0, 1, 2, 3));
  }
  static Pack broadcast(Real x) { return _mm256_set1_pd(x); }
  static Pack multiply_add(Pack a, Pack b, Pack c) { return _mm256_fmadd_pd(a, b, c); }
  static Pack square_root(Pack v) { return _mm256_sqrt_pd(v); }
  static Pack load(const Real* p) { return _mm256_loadu_pd(p); }
  static Pack load(const Real* p, int n) { return _mm256_maskload_pd(p, first(n)); }
  static void store(Real* p, Pack v) { _mm256_storeu_pd(p, v); }
  static void store(Real* p, Pack v, int n) {
    n == lanes ? store(p, v) : _mm256_maskstore_pd(p, first(n), v);
  }
  static void zip(Pack& a, Pack& b) {
    const Pack low = _mm256_unpacklo_pd(a, b);
    const Pack high = _mm256_unpackhi_pd(a, b);
    a = _mm256_permute2f128_pd(low, high, 0x20);
    b = _mm256_permute2f128_pd(low, high, 0x31);
  }
};

}  // namespace
}  // namespace viewkit::detail::cpu
