// The loads of detail/io/io.hpp, from a file that is open already and stands at its start.
#pragma once

#include <viewkit/detail/core/environment.hpp>
#include <viewkit/detail/io/io.hpp>
#include <viewkit/detail/io/npy_header.hpp>

#include "io/file.hpp"

namespace viewkit::detail::io {

void read_npy(Input& file, const Target& target);
void read_csv(Input& file, const Target& target, const CsvOptions& options);

/// Whether a Pass::check can fail.
inline bool may_refuse_values(const NpyHeader& header, NumberType type) {
  return header.type != type || type == NumberType::long_double;
}

/// For a file that stands at the elements of some of the header's rows, or of all. Throws if the
/// target's type cannot hold one of them. A check needs no memory behind `view`.
void read_elements(Input& file, const NpyHeader& header, const RawView& view, const Target& target,
                   Pass pass, Index first_row = 0);

}  // namespace viewkit::detail::io
