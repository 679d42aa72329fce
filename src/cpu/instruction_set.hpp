// Which SIMD kernels this process runs.
#pragma once

namespace viewkit::detail::cpu {

/// In rising order: a CPU that has one has those before it.
enum class InstructionSet { portable, avx2, avx512 };

/// The best set that the CPU has, but no better than the one named by the environment variable
/// VIEWKIT_INSTRUCTION_SET. Throws Error if that names none.
InstructionSet instruction_set();

const char* name(InstructionSet set);

/// Whether a core reads memory faster from several places at once than from one. Measured: a third
/// faster on Sapphire Rapids, and a sixth slower on Zen 4.
bool prefers_several_streams();

}  // namespace viewkit::detail::cpu
