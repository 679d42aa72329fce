// Which text in a file is no part of its table: comments, titles and headers. A line that may be
// a row with a fault is none of these, so that the reader names the fault and loses no row.
#pragma once

#include <string_view>

#include "io/csv_dialect.hpp"

namespace viewkit::detail::io {

/// Whether a cell stands for a missing number: NA, -, #N/A and the like.
bool is_placeholder(std::string_view cell);

bool starts_with_hash(std::string_view line);

/// The line up to a comment that follows its cells.
std::string_view without_comment(std::string_view line);

/// Whether a line that starts with '#' is no comment but a row whose first cell is a spreadsheet's
/// error value. `is_in_table` says that a header or a row stands above it.
bool is_error_row(std::string_view line, const Dialect& dialect, bool is_in_table, NumberType type);

/// Whether a line, or the text of a comment, has a name for each column.
bool is_header(std::string_view line, const Dialect& dialect, NumberType type);

/// Where a line stands among those above the table.
struct Standing {
  bool is_last;  ///< No title or header is between it and the table.
  bool is_below_header;
};

/// Whether a line above the table may be a row with a fault, and so is no title or header to skip.
bool may_be_row(std::string_view line, const Dialect& dialect, Standing standing, NumberType type);

}  // namespace viewkit::detail::io
