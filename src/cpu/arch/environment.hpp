// IEEE's default floating-point environment, whatever the caller's.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace viewkit::detail::cpu {
namespace {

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
}  // namespace viewkit::detail::cpu
