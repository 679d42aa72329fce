#include <immintrin.h>

#include "cpu/arch/architecture.hpp"
#include "cpu/random/samplers.hpp"

namespace viewkit::detail::cpu {
namespace {

struct Avx512Words {
  using Pack = Lanes<std::uint64_t, 8>;

  static Pack multiply_low_halves(Pack a, Pack b) {
    return Pack(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
  }
};

}  // namespace

constexpr Samplers avx512_samplers = samplers_for<Avx512Words>;

}  // namespace viewkit::detail::cpu
