// The vectors of any CPU: the compiler's generic ones of 16 bytes. gemm/simd.hpp lists their
// operations.
#pragma once

#include <cmath>
#include <cstring>

#include "cpu/gemm/simd.hpp"

namespace viewkit::detail::cpu {
namespace {

#if defined(__FP_FAST_FMA) || defined(__aarch64__)
constexpr bool has_fast_fma = true;
#else
constexpr bool has_fast_fma = false;
#endif

template <class T, bool fuses = has_fast_fma>
struct Portable {
  using Real = T;
  using Pack [[gnu::vector_size(16)]] = T;
  static constexpr int lanes = 16 / sizeof(T);

  static Pack broadcast(Real x) { return x - Pack{}; }
  static Pack multiply_add(Pack a, Pack b, Pack c) {
    return !fuses ? a * b + c : has_fast_fma ? fused(a, b, c) : fused_by_library(a, b, c);
  }
  VIEWKIT_INLINE static Pack fused(Pack a, Pack b, Pack c) {
    VIEWKIT_IN_REGISTERS
    for (int i = 0; i < lanes; ++i) c[i] = std::fma(a[i], b[i], c[i]);
    return c;
  }
  /// Inlined, its calls would be most of the table's code.
  [[gnu::noinline]] static Pack fused_by_library(Pack a, Pack b, Pack c) { return fused(a, b, c); }
  static Pack square_root(Pack v) {
    for (int i = 0; i < lanes; ++i) v[i] = std::sqrt(v[i]);
    return v;
  }
  static Pack load(const Real* p) {
    Pack v;
    std::memcpy(&v, p, sizeof v);
    return v;
  }
  static void store(Real* p, Pack v) { std::memcpy(p, &v, sizeof v); }

  static Pack load(const Real* p, int n) { return n == lanes ? load(p) : load_some(p, n); }
  static void store(Real* p, Pack v, int n) { n == lanes ? store(p, v) : store_some(p, v, n); }
  [[gnu::noinline]] static Pack load_some(const Real* p, int n) {
    Pack v{};
    std::memcpy(&v, p, n * sizeof(T));
    return v;
  }
  [[gnu::noinline]] static void store_some(Real* p, Pack v, int n) {
    std::memcpy(p, &v, n * sizeof(T));
  }

  static void zip(Pack& a, Pack& b) {
    const Pack first_half = zipped<0>(a, b, std::make_index_sequence<lanes>());
    b = zipped<lanes / 2>(a, b, std::make_index_sequence<lanes>());
    a = first_half;
  }
  template <int first, std::size_t... lane>
  VIEWKIT_INLINE static Pack zipped(Pack a, Pack b, std::index_sequence<lane...>) {
    return Pack{(lane % 2 == 0 ? a : b)[first + lane / 2]...};
  }
};

}  // namespace
}  // namespace viewkit::detail::cpu
