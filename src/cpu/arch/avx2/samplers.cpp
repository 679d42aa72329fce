#include <immintrin.h>

#include "cpu/arch/architecture.hpp"
#include "cpu/random/samplers.hpp"

namespace viewkit::detail::cpu {
namespace {

struct Avx2Words {
  using Pack = Lanes<std::uint64_t, 4>;

  static Pack multiply_low_halves(Pack a, Pack b) {
    return Pack(_mm256_mul_epu32(__m256i(a), __m256i(b)));
  }
};

}  // namespace

constexpr Samplers avx2_samplers = samplers_for<Avx2Words>;

}  // namespace viewkit::detail::cpu
