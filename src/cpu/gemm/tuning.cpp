#include "cpu/gemm/tuning.hpp"

#include <unistd.h>

#include "cpu/instruction_set.hpp"

namespace viewkit::detail::cpu {
namespace {

// clang-format off

// Measured on two Xeons: Ice Lake (2 cores, 1.25 MiB of level 2 each), which also ran the narrower
// instruction sets, and Emerald Rapids (16 hardware threads, 2 MiB of level 2 for each two).
//                            block      block  block  unpacked  unpacked  parts per
//                            depth      bytes   rows      rows     bytes     thread
constexpr GemmTuning avx512  {  512, 512 << 10,  1024,       24, 64 << 10,         8};
constexpr GemmTuning avx2    {  256, 512 << 10,  1024,       12, 32 << 10,         8};
constexpr GemmTuning portable{  256, 512 << 10,  1024,       12, 32 << 10,         8};

// Measured on the same two, with AVX-512 and GCC's OpenMP.
//                        launch  wake  part  fetch  pack  add
constexpr GemmCosts costs{ 20000, 1500, 6000,     8,   20, 100};

// clang-format on

GemmTuning fitted_to_cache(GemmTuning tuning) {
#ifdef _SC_LEVEL2_CACHE_SIZE
  if (const Index level2 = sysconf(_SC_LEVEL2_CACHE_SIZE); level2 > 0) {
    tuning.block_bytes = lesser(tuning.block_bytes, level2 / 2);
  }
#endif
  return tuning;
}

template <class Real>
GemmTarget<Real> choose_target() {
  switch (instruction_set()) {
#ifdef __x86_64__
    case InstructionSet::avx512:
      return {avx512_gemm_kernels<Real>(), fitted_to_cache(avx512), costs};
    case InstructionSet::avx2: return {avx2_gemm_kernels<Real>(), fitted_to_cache(avx2), costs};
#endif
    default: return {portable_gemm_kernels<Real>(), fitted_to_cache(portable), costs};
  }
}

}  // namespace

template <class Real>
const GemmTarget<Real>& gemm_target() {
  static const GemmTarget<Real> target = choose_target<Real>();
  return target;
}

template const GemmTarget<float>& gemm_target();
template const GemmTarget<double>& gemm_target();

}  // namespace viewkit::detail::cpu
