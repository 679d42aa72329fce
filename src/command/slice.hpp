// A part of an array, in NumPy's notation.
#pragma once

#include <string>

#include <viewkit/detail/core/raw_view.hpp>

namespace viewkit::driver {

/// `text` is such as "3, 10:-10, ::2" or "[..., 0]". A stride of the result may be negative.
/// Throws Error if it is no slice, or an index is out of range.
detail::RawView sliced(const detail::RawView& array, const std::string& text);

}  // namespace viewkit::driver
