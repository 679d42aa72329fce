// What the header of a .npy file says. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/number_type.hpp>

namespace viewkit::detail::io {

struct NpyHeader {
  NumberType type = NumberType::none;
  Shape shape;
  bool fortran_order = false;
  bool swapped = false;  ///< The byte order is not this machine's.
  Index length = 0;      ///< Of the header, in bytes.
};

}  // namespace viewkit::detail::io
