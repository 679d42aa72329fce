#include <viewkit/detail/vector/cpu_vectors.hpp>
#include <viewkit/detail/vector/formula.hpp>

namespace viewkit::detail::cpu {

double modulus(double re, double im) { return vector::strict_modulus(re, im); }

}  // namespace viewkit::detail::cpu
