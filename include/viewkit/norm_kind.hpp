// Which norm is meant.
#pragma once

namespace viewkit {

/// Of the moduli of all elements: their sum, the root of the sum of their squares, or the largest.
enum class Norm { one, two, max };

}  // namespace viewkit
