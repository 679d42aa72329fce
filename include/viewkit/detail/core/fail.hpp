// How every error message is put together. Needs no Kokkos.
#pragma once

#include <locale>
#include <sstream>
#include <string>
#include <vector>

#include <viewkit/detail/core/strided.hpp>
#include <viewkit/error.hpp>

namespace viewkit::detail {

/// Throws Error("<function>: <parts...>"), or a kind of it.
template <class Kind = Error, class... Parts>
[[noreturn]] void fail(const char* function, const Parts&... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  ((message << function << ": ") << ... << parts);
  throw Kind(message.str());
}

/// For an argument whose rank is not from `least` to `most`.
[[noreturn]] void fail_rank(const char* function, const std::string& argument, int rank, int least,
                            int most);

/// "3 x 4", or "scalar" for rank 0.
std::string extents_text(const Shape& shape);

/// The indices of the element at a row-major position or, in Fortran order, a column-major one.
std::vector<Index> indices_of(Index position, const Shape& shape, bool fortran_order = false);

/// "(2, 0)".
std::string tuple_text(const std::vector<Index>& numbers);

/// How a message names an argument: `A "velocity" (3 x 4)`, or `A (3 x 4)` without a label.
std::string argument_text(const char* argument, const std::string& label, const Shape& shape);

}  // namespace viewkit::detail
