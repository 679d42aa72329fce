#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

#include "cpu/instruction_set.hpp"
#include "cpu/reduce/kernels.hpp"

namespace viewkit::detail::cpu {
namespace {

struct Kernels {
  FastKernels fast;
  BinnedKernels binned;
};

Kernels choose_kernels() {
  switch (instruction_set()) {
#ifdef __x86_64__
    case InstructionSet::avx512: return {fast_sums_avx512(), binned_sums_avx512()};
    case InstructionSet::avx2: return {fast_sums_avx2(), binned_sums_avx2()};
#endif
    default: return {fast_sums_portable(), binned_sums_portable()};
  }
}

const Kernels& kernels() {
  static const Kernels chosen = choose_kernels();
  return chosen;
}

/// Rounds to nearest, keeps subnormal numbers and does not trap, for as long as it lives. Linking
/// with -ffast-math is enough to make a whole program flush to zero.
class DefaultEnvironment {
 public:
  DefaultEnvironment(const DefaultEnvironment&) = delete;
  DefaultEnvironment& operator=(const DefaultEnvironment&) = delete;

#ifdef __x86_64__
  // fesetenv would cost more than a short row does.
  DefaultEnvironment() {
    if (differs()) _mm_setcsr(default_control);
  }
  ~DefaultEnvironment() {
    if (differs()) _mm_setcsr(saved_);
  }

 private:
  static constexpr unsigned default_control = 0x1f80;
  static constexpr unsigned status_flags = 0x3f;

  bool differs() const { return (saved_ & ~status_flags) != default_control; }

  unsigned saved_ = _mm_getcsr();
#else
  DefaultEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

}  // namespace

void prepare_sums() { kernels(); }

void add_terms(reduce::FloatSum& sum, const float* x, const float* y, Index count) {
  kernels().fast.floats(sum, x, y, count);
}

void add_terms(reduce::CompensatedSum<double>& sum, const double* x, const double* y, Index count) {
  kernels().fast.doubles(sum, x, y, count);
}

void add_terms(reduce::BinnedSum& sum, const float* x, const float* y, Index count) {
  const DefaultEnvironment environment;
  kernels().binned.floats(sum, x, y, count);
}

void add_terms(reduce::BinnedSum& sum, const double* x, const double* y, Index count) {
  const DefaultEnvironment environment;
  kernels().binned.doubles(sum, x, y, count);
}

}  // namespace viewkit::detail::cpu
