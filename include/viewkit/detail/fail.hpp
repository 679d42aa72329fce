// How every error message is put together. Needs no Kokkos.
#pragma once

#include <locale>
#include <sstream>
#include <string>

#include <viewkit/detail/strided.hpp>
#include <viewkit/error.hpp>

namespace viewkit::detail {

/// Throws Error("<function>: <parts...>").
template <class... Parts>
[[noreturn]] void fail(const char* function, const Parts&... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  ((message << function << ": ") << ... << parts);
  throw Error(message.str());
}

/// "3 x 4", or "scalar" for rank 0.
std::string extents_text(const Shape& shape);

/// How a message names an argument: `A "velocity" (3 x 4)`, or `A (3 x 4)` without a label.
std::string argument_text(const char* argument, const std::string& label, const Shape& shape);

}  // namespace viewkit::detail
