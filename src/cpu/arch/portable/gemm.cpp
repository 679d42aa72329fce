// GEMM kernels for any CPU, on the compiler's generic 16-byte vectors: SSE2, NEON, VSX or scalars.
#include <cstring>

#include "cpu/gemm/microkernel.hpp"

namespace viewkit::detail::cpu {
namespace {

template <class T>
struct Portable {
  using Real = T;
  using Pack [[gnu::vector_size(16)]] = T;
  static constexpr int lanes = 16 / sizeof(T);

  static Pack broadcast(Real x) { return x - Pack{}; }
  static Pack multiply_add(Pack a, Pack b, Pack c) { return a * b + c; }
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

}  // namespace

template <class Real>
const GemmKernels<Real>& portable_gemm_kernels() {
  return gemm_kernels_for<Portable<Real>, 4, 4>;
}

template const GemmKernels<float>& portable_gemm_kernels();
template const GemmKernels<double>& portable_gemm_kernels();

}  // namespace viewkit::detail::cpu
