// A matrix as a picture.
#pragma once

#include <string>

#include "any_array.hpp"

namespace viewkit::driver {

/// The bytes of a PNG with row 0 on top, from dark blue at the least finite value to yellow at the
/// greatest, and with NaN and infinities in red. Complex numbers count by their magnitude.
std::string heat_map(const AnyArray& matrix);

}  // namespace viewkit::driver
