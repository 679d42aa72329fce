// The loads of detail/io/io.hpp, from a file that is open already and stands at its start.
#pragma once

#include <viewkit/detail/io/io.hpp>

#include "io/file.hpp"

namespace viewkit::detail::io {

void read_npy(InputFile& file, const Target& target);
void read_csv(InputFile& file, const Target& target, const CsvOptions& options);

}  // namespace viewkit::detail::io
