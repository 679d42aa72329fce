// The header of a .npy file: a magic string, a version, a length and a Python dictionary.
#pragma once

#include <string>

#include <viewkit/detail/core/number_type.hpp>

#include "io/file.hpp"

namespace viewkit::detail::io {

struct NpyHeader {
  NumberType type = NumberType::none;
  Shape shape;
  bool fortran_order = false;
  bool swapped = false;  ///< The byte order is not this machine's.
};

/// Leaves the file at the first element, having checked that it is long enough to hold them all.
NpyHeader read_npy_header(InputFile& file);

/// Format version 1, in this machine's byte order.
std::string npy_header_bytes(const NpyHeader& header);

}  // namespace viewkit::detail::io
