#include "cpu/gemm_tuning.hpp"

#include <unistd.h>

#include "cpu/instruction_set.hpp"

namespace viewkit::detail::cpu {
namespace {

// Measured on a Xeon at 2.8 GHz (Ice Lake: 48 KiB level 1, 1.25 MiB level 2), which also ran the
// narrower instruction sets.
// clang-format off
//                             block  level 2  block  unpacked  unpacked  work per
//                             depth  percent   rows      rows     bytes    thread
constexpr GemmTuning avx512   {  512,      50,  1024,       24,  64 << 10,   8192};
constexpr GemmTuning avx2     {  256,      50,  1024,       12,  32 << 10,   8192};
constexpr GemmTuning portable {  256,      50,  1024,       12,  32 << 10,   8192};
// clang-format on

/// One core's level 2 cache. Systems that do not tell, or that share a large one, get a usual size.
Index level2_bytes() {
  Index bytes = 0;
#ifdef _SC_LEVEL2_CACHE_SIZE
  bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
#endif
  return bytes >= (256 << 10) && bytes <= (2 << 20) ? bytes : 1 << 20;
}

template <class Real>
GemmTarget<Real> choose_target() {
  switch (instruction_set()) {
#ifdef __x86_64__
    case InstructionSet::avx512: return {avx512_gemm_kernels<Real>(), avx512, level2_bytes()};
    case InstructionSet::avx2: return {avx2_gemm_kernels<Real>(), avx2, level2_bytes()};
#endif
    default: return {portable_gemm_kernels<Real>(), portable, level2_bytes()};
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
