// How a line of a table splits into cells, and how a cell spells its number.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <viewkit/detail/core/number_type.hpp>
#include <viewkit/io_types.hpp>

namespace viewkit::detail::io {

using Cells = std::vector<std::string_view>;

inline constexpr std::string_view separators = ",;|\t ";  // In the order in which they are tried.
inline constexpr std::string_view digits = "0123456789";

inline bool is_among(char c, std::string_view set) { return set.find(c) != set.npos; }

inline bool consists_of(std::string_view text, std::string_view set) {
  return text.find_first_not_of(set) == text.npos;
}

/// Without the spaces and tabs at either end.
std::string_view trim(std::string_view text);

void check_options(const char* function, const CsvOptions& options);

/// Cells come without their quotes and the spaces around them. Quotes and parentheses hold a cell
/// together. The separator ' ' stands for any run of spaces and tabs.
void split(std::string_view line, char separator, Cells& cells);

/// A blank line, or a row of empty cells.
bool is_empty_row(std::string_view line);

/// Writes the cell to `text` as `parse_number` takes it, and returns its decimal mark, or 0.
char with_decimal_point(std::string_view cell, const CsvOptions& options, std::string& text);

/// With either decimal mark, and whether or not `type` can hold it; complex only if `type` is.
bool is_number(std::string_view cell, NumberType type);

/// Whether the cell's one mark may just as well separate thousands, as in 1,234 and 1.234.
bool may_be_grouped(std::string_view cell);

/// The shape of a table's rows, as one of them shows it.
class Dialect {
 public:
  /// That of a line of nothing but numbers, or nothing for any other line.
  static std::optional<Dialect> of_row(std::string_view line, const CsvOptions& options,
                                       NumberType type);

  /// The one that a line with faults most likely has.
  static Dialect guess(std::string_view line, const CsvOptions& options);

  char separator() const { return separator_; }
  std::size_t columns() const { return columns_; }

  /// Whether the row has empty cells at an end, which other rows may yet fill.
  bool is_padded() const { return indent_ > 0 || (separator_ != '\t' && columns_ < width_); }

  /// Whether the row is as wide as `other`, and has numbers where that is padded.
  bool fills(const Dialect& other) const {
    return width_ == other.width_ && (columns_ > other.columns_ || indent_ < other.indent_);
  }

  /// The cells of any line, without the empty ones around the table.
  void split_line(std::string_view line, Cells& cells) const;

  /// The same for a line that has to be a row, where spaces may stand in for tabs.
  void split_row(std::string_view line, Cells& cells) const;

 private:
  Dialect(std::string_view row, char separator, const CsvOptions& options);

  char separator_;
  bool may_align_;          // The separator is a tab that the caller did not ask for.
  std::size_t indent_ = 0;  // Tabs before the first column.
  std::size_t columns_;
  std::size_t width_;  // In cells, with the empty ones.
};

}  // namespace viewkit::detail::io
