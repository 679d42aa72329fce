// Whether two Views share an element.
#pragma once

#include <cstddef>

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail {

/// Exact: blocks of one matrix, or its even and odd columns, do not overlap.
bool overlap(const void* first, const Shape& first_shape, const void* second,
             const Shape& second_shape, std::size_t element_size);

/// Whether two different indices lead to the same element.
bool overlaps_itself(const Shape& shape);

}  // namespace viewkit::detail
