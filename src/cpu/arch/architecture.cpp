// Chooses the table for this process.
#include "cpu/arch/architecture.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include <viewkit/error.hpp>

namespace viewkit::detail::cpu {
namespace {

struct Candidate {
  const char* name;
  const Architecture* table;  ///< Null if this CPU cannot run it.
};

#ifdef __x86_64__
#define VIEWKIT_ON_X86(table, feature, other_feature) \
  (__builtin_cpu_supports(feature) && __builtin_cpu_supports(other_feature) ? &(table) : nullptr)
#else
#define VIEWKIT_ON_X86(...) nullptr
#endif

Architecture choose() {
  // The best first. Those of other families of CPU can stand anywhere before the last.
  const Candidate candidates[] = {{"avx512", VIEWKIT_ON_X86(avx512, "avx512vl", "avx512dq")},
                                  {"avx2", VIEWKIT_ON_X86(avx2, "avx2", "fma")},
                                  {"portable", &portable}};

  const char* const variable = std::getenv("VIEWKIT_INSTRUCTION_SET");
  const std::string wanted = variable ? variable : "";
  const Candidate* best =
      std::find_if(std::begin(candidates), std::end(candidates),
                   [&](const Candidate& one) { return wanted.empty() || wanted == one.name; });
  if (best == std::end(candidates)) {
    throw Error("viewkit: VIEWKIT_INSTRUCTION_SET is '" + wanted +
                "', but must be portable, avx2 or avx512");
  }
  while (!best->table) ++best;

  Architecture chosen = *best->table;
#ifdef _SC_LEVEL2_CACHE_SIZE
  if (const Index level2 = sysconf(_SC_LEVEL2_CACHE_SIZE); level2 > 0) {
    chosen.gemm_tuning.block_bytes = lesser(chosen.gemm_tuning.block_bytes, level2 / 2);
  }
#endif
  return chosen;
}

}  // namespace

const Architecture& architecture() {
  static const Architecture chosen = choose();
  return chosen;
}

const SumKernels& sum_kernels() { return architecture().sums; }
const AxpbyKernels& axpby_kernels() { return architecture().axpby; }
const SolveKernels& solve_kernels() { return architecture().solves; }

bool prefers_several_streams() {
#ifdef __x86_64__
  return __builtin_cpu_is("intel");
#else
  return false;
#endif
}

}  // namespace viewkit::detail::cpu
