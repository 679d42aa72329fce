#include <viewkit/detail/backend/strict_operations.hpp>

#include "cpu/arch/architecture.hpp"

namespace viewkit::detail::ieee {

const bool has_fma_instruction = cpu::allows_fma();

float library_multiply_add(float a, float b, float c) noexcept { return std::fma(a, b, c); }
double library_multiply_add(double a, double b, double c) noexcept { return std::fma(a, b, c); }

}  // namespace viewkit::detail::ieee
