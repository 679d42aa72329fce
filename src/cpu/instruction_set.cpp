#include "cpu/instruction_set.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>

#include <viewkit/error.hpp>

namespace viewkit::detail::cpu {
namespace {

InstructionSet best_supported() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    return InstructionSet::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return InstructionSet::avx2;
#endif
  return InstructionSet::portable;
}

InstructionSet best_allowed() {
  const char* const variable = std::getenv("VIEWKIT_INSTRUCTION_SET");
  const std::string wanted = variable ? variable : "";
  if (wanted.empty()) return InstructionSet::avx512;
  for (auto set : {InstructionSet::portable, InstructionSet::avx2, InstructionSet::avx512}) {
    if (wanted == name(set)) return set;
  }
  throw Error("viewkit: VIEWKIT_INSTRUCTION_SET is '" + wanted +
              "', but must be portable, avx2 or avx512");
}

}  // namespace

InstructionSet instruction_set() {
  static const InstructionSet chosen = std::min(best_supported(), best_allowed());
  return chosen;
}

const char* name(InstructionSet set) {
  switch (set) {
    case InstructionSet::avx512: return "avx512";
    case InstructionSet::avx2: return "avx2";
    default: return "portable";
  }
}

bool prefers_several_streams() {
#ifdef __x86_64__
  return __builtin_cpu_is("intel");
#else
  return false;
#endif
}

}  // namespace viewkit::detail::cpu
