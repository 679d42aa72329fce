#include <viewkit/detail/vector/cpu_vectors.hpp>
#include <viewkit/detail/vector/formula.hpp>

#include "cpu/arch/environment.hpp"

namespace viewkit::detail::cpu {

double modulus(double re, double im) {
  // Volatile, so that no arithmetic moves out of the environment.
  const DefaultEnvironment environment;
  const volatile double parts[] = {re, im};
  const volatile double result = vector::strict_modulus(parts[0], parts[1]);
  return result;
}

}  // namespace viewkit::detail::cpu
