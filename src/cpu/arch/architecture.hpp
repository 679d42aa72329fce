// All that differs between the instruction sets of CPUs. Each folder here fills in one table.
#pragma once

#include <string_view>
#include <type_traits>

#include <viewkit/detail/random/cpu_samplers.hpp>
#include <viewkit/detail/reduce/cpu_sums.hpp>
#include <viewkit/detail/solve/cpu_solves.hpp>
#include <viewkit/detail/vector/cpu_vectors.hpp>

#include "cpu/gemm/kernels.hpp"
#include "cpu/gemm/tuning.hpp"

namespace viewkit::detail::cpu {

struct Architecture {
  const char* name;
  GemmKernels<float> float_gemm;
  GemmKernels<double> double_gemm;
  GemmTuning gemm_tuning;
  SumKernels sums;

  template <class Real>
  const GemmKernels<Real>& gemm() const {
    if constexpr (std::is_same_v<Real, float>) {
      return float_gemm;
    } else {
      return double_gemm;
    }
  }
};

extern const Architecture avx512;
extern const Architecture avx2;
extern const Architecture portable;

struct VectorKernels {
  AxpbyKernels axpby;
  ModuliKernels moduli;
};

// These are apart from the tables, so that only programs which call them link them.
extern const Samplers avx512_samplers, avx2_samplers, portable_samplers;
extern const SolveKernels avx512_solves, avx2_solves, portable_solves;
extern const VectorKernels avx512_vectors, avx2_vectors, portable_vectors;

/// The `samplers`, the `solves` or the `vectors` that go with architecture().
#ifdef __x86_64__
#define VIEWKIT_FOR_THIS_CPU(kernels)                                   \
  (architecture().name == std::string_view("avx512") ? avx512_##kernels \
   : architecture().name == std::string_view("avx2") ? avx2_##kernels   \
                                                     : portable_##kernels)
#else
#define VIEWKIT_FOR_THIS_CPU(kernels) portable_##kernels
#endif

/// The best that the CPU has, but no better than the one named by the environment variable
/// VIEWKIT_INSTRUCTION_SET. Worker threads call it, so it never throws.
const Architecture& architecture();

/// Whether this is an x86-64 CPU with FMA, and VIEWKIT_INSTRUCTION_SET does not rule that out.
bool allows_fma();

/// Whether a core reads memory faster from several places at once than from one. Measured: a third
/// faster on Sapphire Rapids, and a sixth slower on Zen 4.
bool prefers_several_streams();

}  // namespace viewkit::detail::cpu
