// The rows of a table of which only some columns are wanted. The others may hold any text, so it is
// the lines' common width that tells the table from what surrounds it, and not their numbers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/csv_dialect.hpp"
#include "io/lines.hpp"

namespace viewkit::detail::io {

class ChosenColumns {
 public:
  /// Reads the top of the file. Throws if the columns are not there, or not beyond doubt.
  ChosenColumns(const File& file, Lines& lines, const CsvOptions& options, NumberType type);

  char separator() const { return separator_; }

  /// Where the columns are among a row's cells.
  const std::vector<std::size_t>& places() const { return places_; }

  /// Splits the next row, and returns its line. The cells are valid until the next call.
  std::optional<Index> next_row(Cells& cells);

 private:
  /// A line, or several if a quoted cell goes on in the next.
  struct Record {
    Index line;
    std::string text;
  };

  std::optional<Record> read_record();
  void split(std::string_view text, char separator, Cells& cells) const;
  Cells cells_of(const Record& record) const;
  bool has_number(const Cells& cells) const;
  bool is_comment(const Record& record) const;

  void settle_width();
  std::size_t find_names();
  std::size_t find_numbers() const;
  bool names_each_column(const Cells& cells) const;
  bool is_numeric_header(std::size_t record) const;

  const File& file_;
  Lines& lines_;
  const CsvOptions& options_;
  NumberType type_;

  std::vector<Record> head_;
  std::size_t skipped_ = 0;  // Records of the head, by skip_lines.
  std::size_t next_ = 0;
  Record current_;

  char separator_ = ',';
  std::size_t width_ = 1;
  std::vector<std::size_t> places_;
};

}  // namespace viewkit::detail::io
