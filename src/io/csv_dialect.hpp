// How a line of a table splits into cells, and which lines are not part of the table.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <viewkit/detail/core/number_type.hpp>
#include <viewkit/io_types.hpp>

namespace viewkit::detail::io {

using Cells = std::vector<std::string_view>;

void check_options(const char* function, const CsvOptions& options);

/// Cells come without their quotes and the spaces around them. The separator ' ' stands for any
/// run of spaces and tabs.
void split(std::string_view line, char separator, Cells& cells);

bool is_blank(std::string_view line);

/// A line that starts with '#', unless with a spreadsheet's error value such as #N/A or #DIV/0!.
bool is_comment(std::string_view line);

/// With either decimal mark, and whether or not `type` can hold it; complex only if `type` is.
bool is_number(std::string_view cell, NumberType type);

/// Whether the cell's one mark may just as well separate thousands, as in 1,234 and 1.234.
bool may_be_grouped(std::string_view cell);

/// The separator under which the line is nothing but numbers, if there is one.
std::optional<char> separator_of_row(std::string_view line, const CsvOptions& options,
                                     NumberType type);

/// The separator that a line with faults most likely has.
char likely_separator(std::string_view line, const CsvOptions& options);

/// Whether a line above a table of `columns` may be a row with a fault, and so is no title or
/// header to skip. `is_last` says that no other text stands between the line and the table.
bool may_be_row(const Cells& cells, std::size_t columns, char separator, bool is_last,
                NumberType type);

}  // namespace viewkit::detail::io
