// The header of a .npy file: a magic string, a version, a length and a Python dictionary.
#pragma once

#include <string>

#include <viewkit/detail/io/npy_header.hpp>
#include <viewkit/io_types.hpp>

#include "io/file.hpp"

namespace viewkit::detail::io {

/// For a file that is sound, but holds something other than an array that a View can take.
struct NoNumbers : Error {
  NoNumbers(const Error& error, const char* what_it_holds) : Error(error), content(what_it_holds) {}

  const char* content;  ///< Such as "strings".
};

/// Leaves the file at the first element, having checked that it is long enough to hold them all.
NpyHeader read_npy_header(Input& file);

/// The header of a file that holds such a View in the order of its memory.
NpyHeader npy_header_for(NumberType type, const Shape& shape);

/// Format version 1, in this machine's byte order.
std::string npy_header_bytes(const NpyHeader& header);

/// In bytes, with the header.
Index file_size_for(const NpyHeader& header);

NpyInfo info_of(const NpyHeader& header);

}  // namespace viewkit::detail::io
