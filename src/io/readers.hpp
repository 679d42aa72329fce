// The loads of detail/io/io.hpp, from a file that is open already and stands at its start.
#pragma once

#include <viewkit/detail/core/environment.hpp>
#include <viewkit/detail/io/io.hpp>
#include <viewkit/detail/io/npy_header.hpp>

#include "io/file.hpp"

namespace viewkit::detail::io {

void read_npy(Input& file, const Target& target);
void read_csv(Input& file, const Target& target, const CsvOptions& options);

// For a file that stands at the elements of some of the header's rows, or of all.

/// Whether check_elements can fail for one of them.
inline bool may_refuse_values(const NpyHeader& header, NumberType type) {
  return header.type != type || type == NumberType::long_double;
}

/// Throws if `type` cannot hold one of them.
void check_elements(Input& file, const NpyHeader& header, const Shape& shape, NumberType type,
                    Index first_row = 0);
void read_elements(Input& file, const NpyHeader& header, const RawView& view, const Target& target,
                   Index first_row = 0);

}  // namespace viewkit::detail::io
