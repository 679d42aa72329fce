// The element types that the command computes in.
#pragma once

#include <cstdint>
#include <vector>

#include "array_file.hpp"

namespace viewkit::driver {

/// The narrowest of int32, int64 and the four BLAS types for the elements of all these files. Text
/// takes the type of the .npy files if they hold floating-point numbers, and is float64 otherwise.
NumberType common_element_type(const std::vector<const ArrayFile*>& files);

/// Returns `function(T())` for the C++ type T of a common `type`. Integers are taken as doubles.
template <class Function>
auto with_floating_type(NumberType type, const Function& function) {
  switch (type) {
    case NumberType::float32: return function(float());
    case NumberType::complex64: return function(Kokkos::complex<float>());
    case NumberType::complex128: return function(Kokkos::complex<double>());
    default: return function(double());
  }
}

/// Returns `function(T())` for the C++ type T of a common `type`.
template <class Function>
auto with_element_type(NumberType type, const Function& function) {
  switch (type) {
    case NumberType::int32: return function(std::int32_t{0});
    case NumberType::int64: return function(std::int64_t{0});
    default: return with_floating_type(type, function);
  }
}

}  // namespace viewkit::driver
