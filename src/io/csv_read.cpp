// Reads a table in one pass. Its first row of numbers settles the separator and the width.
#include <algorithm>
#include <utility>
#include <vector>

#include <viewkit/detail/io/io.hpp>

#include "io/csv_dialect.hpp"
#include "io/lines.hpp"
#include "io/number.hpp"
#include "io/staging.hpp"

namespace viewkit::detail::io {
namespace {

struct Line {
  Index number;
  std::string text;
};

struct Place {
  Index line;
  std::size_t column;  ///< Counts cells, from 0.
};

class Table {
 public:
  Table(InputFile& file, NumberType type, const CsvOptions& options)
      : file_(file), type_(type), element_size_(size_of(type)), options_(options) {
    mark_ = options.decimal_mark.value_or(0);
    Lines lines(file);
    for (const auto skipped = options.skip_lines.value_or(0); lines.number() < skipped;) {
      if (!lines.next())
        file.fail("skip_lines is ", skipped, ", but the file ends after line ", lines.number());
    }
    if (!read_first_row(lines)) return;
    while (const auto line = lines.next()) {
      if (!is_ignored(*line)) add_row(lines.number(), *line);
    }
    if (doubtful_) {
      fail_at(doubtful_->first, quoted_excerpt(doubtful_->second), " is ambiguous: '", mark_,
              "' may mark decimals or thousands, and no other cell tells; if it marks decimals, "
              "set decimal_mark, else save the file without thousands separators");
    }
  }

  Index rows() const { return rows_; }
  Index columns() const { return static_cast<Index>(columns_); }
  char* data() { return values_.data(); }

 private:
  static constexpr std::size_t max_title_lines = 1000;

  template <class... Parts>
  [[noreturn]] void fail_at(Place place, const Parts&... parts) const {
    file_.fail("line ", place.line, ", column ", place.column + 1, ": ", parts...);
  }

  /// As many tabs as a row has are not a blank line but a row of empty cells.
  bool is_ignored(std::string_view line) const {
    if (!is_blank(line)) return is_comment(line);
    const auto tabs = static_cast<std::size_t>(std::count(line.begin(), line.end(), '\t'));
    return separator_ != '\t' || tabs == 0 || tabs + 1 != columns_;
  }

  /// Returns false for a file of nothing but blank lines and comments.
  bool read_first_row(Lines& lines) {
    std::vector<Line> above;
    while (const auto line = lines.next()) {
      if (is_comment(*line) || line->find_first_not_of(' ') == line->npos) continue;
      std::optional<char> separator = separator_of_row(*line, options_, type_);
      if (!separator && options_.skip_lines && !is_blank(*line)) {
        separator = likely_separator(*line, options_);
      }
      if (separator) {
        take_dialect(*separator, lines.number(), *line);
        check_titles(above);
        add_row(lines.number(), *line);
        return true;
      }
      above.push_back({lines.number(), std::string(*line)});
      if (above.size() > max_title_lines) break;
    }
    fail_without_rows(above);
    return false;
  }

  void take_dialect(char separator, Index line, std::string_view row) {
    separator_ = separator;
    split(row, separator_, cells_);
    columns_ = cells_.size();
    first_line_ = line;
  }

  /// Throws rather than skip a line that may be a row.
  void check_titles(const std::vector<Line>& above) {
    bool is_last = true;
    const Line* suspect = nullptr;
    const Line* empty_row = nullptr;
    for (auto line = above.rbegin(); line != above.rend(); ++line) {
      if (is_ignored(line->text)) continue;
      split(line->text, separator_, cells_);
      // A spreadsheet pads titles and blank lines to the table's width.
      while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
      if (cells_.empty()) {
        if (is_last) empty_row = &*line;
      } else if (may_be_row(cells_, columns_, separator_, is_last, type_)) {
        suspect = &*line;
      } else {
        // Below a title an empty row is spacing; below a header it is in the table.
        if (is_last && cells_.size() < columns_) empty_row = nullptr;
        is_last = false;
      }
    }
    if (!suspect) suspect = empty_row;
    if (!suspect) return;
    advice_ =
        "; if this line is a title or header, set skip_lines to " + std::to_string(first_line_ - 1);
    add_row(suspect->number, suspect->text);
    fail_at({suspect->number, 0}, "the line is not like the rows below it", advice_);
  }

  /// No line is all numbers: names the fault of the first that comes close.
  void fail_without_rows(const std::vector<Line>& lines) {
    const Line* first_text = nullptr;
    for (const Line& line : lines) {
      if (is_blank(line.text)) continue;
      if (!first_text) first_text = &line;
      take_dialect(likely_separator(line.text, options_), line.number, line.text);
      if (may_be_row(cells_, columns_, separator_, true, type_)) add_row(line.number, line.text);
    }
    if (!first_text) return;
    fail_at({first_text->number, 0}, quoted_excerpt(first_text->text),
            " is text, and no row of numbers follows within ", max_title_lines, " lines");
  }

  void add_row(Index line, std::string_view text) {
    split(text, separator_, cells_);
    const std::size_t start = values_.size();
    const std::size_t count = lesser(cells_.size(), columns_);
    values_.resize(start + count * element_size_);
    for (std::size_t column = 0; column < count; ++column) {
      parse_cell({line, column}, cells_[column], values_.data() + start + column * element_size_);
    }
    if (cells_.size() != columns_) {
      const bool may_be_decimal = separator_ == ',' && columns_ <= 2 && cells_.size() <= 2;
      fail_at({line, count}, "the row has ", cells_.size(), " cells, but line ", first_line_,
              " has ", columns_, may_be_decimal ? "; for decimal commas, set decimal_mark" : "",
              advice_);
    }
    ++rows_;
  }

  void parse_cell(Place place, std::string_view cell, char* value) {
    if (mark_ == '.' && !doubtful_ && parse_number(cell, type_, value) == Parsed::ok) return;

    if (cell.empty()) fail_at(place, "the cell is empty; write nan for a missing value", advice_);
    std::string_view text = cell;
    const std::size_t mark =
        std::find_if(cell.begin(), cell.end(), [](char c) { return c == '.' || c == ','; }) -
        cell.begin();
    if (mark < cell.size()) {
      with_point_ = cell;
      std::replace(with_point_.begin(), with_point_.end(), ',', '.');
      text = with_point_;
    }
    const Parsed result = parse_number(text, type_, value);
    if (result == Parsed::not_a_number) {
      const bool has_separator = cell.find_first_of(",;|\t") != cell.npos;
      fail_at(place, quoted_excerpt(cell), " is not a number",
              has_separator ? "; the separator is " + quoted_excerpt({&separator_, 1}) : "",
              advice_);
    }
    if (mark < cell.size()) note_mark(place, cell, cell[mark]);
    if (result == Parsed::does_not_fit) {
      fail_at(place, quoted_excerpt(cell), " does not fit the View's ", name_of(type_));
    }
  }

  /// A file has one decimal mark. Where the separator does not imply it, some cell must show that
  /// the mark does not separate thousands.
  void note_mark(Place place, std::string_view cell, char mark) {
    if (mark_ == 0) {
      mark_ = mark;
      const bool is_implied =
          mark == '.' ? separator_ != ';' || options_.separator : separator_ == ';';
      if (!is_implied) doubtful_.emplace(place, cell);
    }
    if (mark != mark_) {
      fail_at(place, quoted_excerpt(cell), " has '", mark, "', but the decimal mark ",
              options_.decimal_mark ? "is set to '" : "of earlier cells is '", mark_,
              "'; thousands separators cannot be read");
    }
    if (doubtful_ && !may_be_grouped(cell)) doubtful_.reset();
  }

  const InputFile& file_;
  NumberType type_;
  std::size_t element_size_;
  CsvOptions options_;

  char separator_ = 0;
  char mark_ = 0;  // 0 until a cell has one.
  std::optional<std::pair<Place, std::string>> doubtful_;
  Index first_line_ = 0;
  std::string advice_;  // Ends the message about a line that may be a header.

  Index rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<char> values_;

  Cells cells_;
  std::string with_point_;
};

}  // namespace

void load_csv(const std::string& path, const Target& target, const CsvOptions& options) {
  check_options("viewkit::load_csv", options);
  InputFile file("viewkit::load_csv", path);
  Table table(file, target.type, options);

  Shape shape{2, {table.rows(), table.columns()}};
  if (target.required.rank == 1) {
    if (table.rows() > 1 && table.columns() > 1) {
      file.fail("the table is ", extents_text(shape),
                ", but a View of rank 1 needs one column or one row",
                table.columns() == 2 ? "; for decimal commas, set decimal_mark" : "");
    }
    shape = {1, {shape.size()}};
  } else if (table.rows() == 0) {  // No row tells the width.
    shape.extents[1] = greater<Index>(target.required.extents[1], 0);
  }
  const RawView view = create_view(file, target, shape);
  target.copy(view, view.packed_at(table.data()));
}

}  // namespace viewkit::detail::io
