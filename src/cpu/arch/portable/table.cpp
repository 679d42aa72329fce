// The table for any CPU, on the compiler's generic 16-byte vectors: SSE2, NEON, VSX or scalars.
#include <cmath>
#include <cstring>

#include "cpu/arch/architecture.hpp"
#include "cpu/gemm/microkernel.hpp"
#include "cpu/reduce/kernels.hpp"
#include "cpu/solve/kernels.hpp"
#include "cpu/vector/axpby.hpp"
#include "cpu/vector/moduli.hpp"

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
    if constexpr (!fuses) return a * b + c;
    VIEWKIT_IN_REGISTERS
    for (int i = 0; i < lanes; ++i) c[i] = std::fma(a[i], b[i], c[i]);
    return c;
  }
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
    const Pack x = a;
    const Pack y = b;
    VIEWKIT_IN_REGISTERS
    for (int i = 0; i < lanes; ++i) {
      a[i] = i % 2 == 0 ? x[i / 2] : y[i / 2];
      b[i] = i % 2 == 0 ? x[(lanes + i) / 2] : y[(lanes + i) / 2];
    }
  }
};

template <class Real>
constexpr GemmKernels<Real> gemm_kernels() {
  GemmKernels<Real> kernels = gemm_kernels_for<Portable<Real>, 4, 4>;
  kernels.fusing = &gemm_kernels_for<Portable<Real, true>, 4, 4>;
  return kernels;
}

}  // namespace

// Measured on an Ice Lake Xeon.
constexpr Architecture portable{
    "portable",
    gemm_kernels<float>(),
    gemm_kernels<double>(),
    {/*block_depth=*/256, /*block_bytes=*/512 << 10, /*block_rows=*/1024, /*unpacked_rows=*/12,
     /*unpacked_bytes=*/32 << 10, /*parts_per_thread=*/8},
    sum_kernels_for<Portable<float>, Portable<double>>,
    axpby_kernels_here,
    moduli_kernels_for<Portable<double>>,
    solve_kernels_for<Portable<float>, Portable<double>, /*tile_width=*/2, has_fast_fma>};

}  // namespace viewkit::detail::cpu
