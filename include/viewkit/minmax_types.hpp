// What minmax is asked, and what it answers. Needs no Kokkos.
#pragma once

#include <cstdint>

namespace viewkit {

enum class NanPolicy {
  propagate,  ///< The first NaN is both the minimum and the maximum.
  skip
};

/// The indices are row-major positions, whatever the layout, and the first among equal elements.
template <class T>
struct MinMax {
  T min;
  T max;
  std::int64_t min_index;
  std::int64_t max_index;
};

}  // namespace viewkit
