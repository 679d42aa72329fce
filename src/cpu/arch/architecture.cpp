// Chooses the table for this process.
#include "cpu/arch/architecture.hpp"

#include <strings.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include <viewkit/detail/core/fail.hpp>
#include <viewkit/detail/core/instruction_set.hpp>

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

// The best first. Those of other families of CPU can stand anywhere before the last.
std::array<Candidate, 3> candidates() {
  return {{{"avx512", VIEWKIT_ON_X86(avx512, "avx512vl", "avx512dq")},
           {"avx2", VIEWKIT_ON_X86(avx2, "avx2", "fma")},
           {"portable", &portable}}};
}

const char* wanted_name() {
  const char* const variable = std::getenv("VIEWKIT_INSTRUCTION_SET");
  return variable ? variable : "";
}

/// The place of the best candidate that the user allows, or -1 for an unknown name.
int best_allowed() {
  const auto all = candidates();
  for (int i = 0; i < static_cast<int>(all.size()); ++i) {
    if (*wanted_name() == 0 || strcasecmp(wanted_name(), all[i].name) == 0) return i;
  }
  return -1;
}

Architecture choose() {
  const auto all = candidates();
  const Candidate* best = &all[greater(best_allowed(), 0)];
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

void require_instruction_set() {
  static const bool is_known = best_allowed() >= 0;
  if (is_known) return;
  fail("viewkit", "VIEWKIT_INSTRUCTION_SET is '", wanted_name(),
       "', but must be portable, avx2 or avx512");
}

bool allows_fma() {
#ifdef __x86_64__
  __builtin_cpu_init();  // This is called before main.
  return __builtin_cpu_supports("fma") && strcasecmp(wanted_name(), "portable") != 0;
#else
  return false;
#endif
}

const Architecture& architecture() {
  static const Architecture chosen = choose();
  return chosen;
}

const SumKernels& sum_kernels() { return architecture().sums; }

bool prefers_several_streams() {
#ifdef __x86_64__
  return __builtin_cpu_is("intel");
#else
  return false;
#endif
}

}  // namespace viewkit::detail::cpu
