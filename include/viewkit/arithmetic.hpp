// What a caller asks of the arithmetic of a product or a solve.
#pragma once

namespace viewkit {

enum class Arithmetic {
  native,        ///< IEEE arithmetic in the result's precision, in whatever order is fastest.
  reproducible,  ///< The same in one order: an entry has the same bits on every machine, for good.
  emulated,      ///< GemmPath::split for a product where that is faster, and else native.
};

}  // namespace viewkit
