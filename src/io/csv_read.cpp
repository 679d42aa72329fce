// Reads a table in one pass. The lines on top settle its dialect, and where its rows begin.
#include <algorithm>
#include <utility>
#include <vector>

#include <viewkit/detail/io/io.hpp>

#include "io/csv_columns.hpp"
#include "io/csv_dialect.hpp"
#include "io/csv_remarks.hpp"
#include "io/lines.hpp"
#include "io/number.hpp"
#include "io/readers.hpp"
#include "io/staging.hpp"

namespace viewkit::detail::io {
namespace {

struct Line {
  Index number;
  std::string text;

  bool is_comment() const { return starts_with_hash(text); }
};

/// The lines on top of a file that are not empty.
using Head = std::vector<Line>;

struct Place {
  Index line;
  std::size_t column;  ///< Counts cells, from 0.
};

class Table {
 public:
  Table(Input& file, NumberType type, const CsvOptions& options)
      : file_(file),
        type_(type),
        element_size_(size_of(type)),
        options_(options),
        dialect_(Dialect::guess("", options)),
        mark_(options.decimal_mark.value_or(0)) {
    Lines lines(file);
    options.columns.empty() ? read_all_columns(lines) : read_chosen_columns(lines);
    if (doubtful_) {
      fail_at(doubtful_->first, quoted_excerpt(doubtful_->second), " is ambiguous: '", mark_,
              "' may mark decimals or thousands, and no other cell tells; if it marks decimals, "
              "set decimal_mark, else save the file without thousands separators");
    }
  }

  Index rows() const { return rows_; }
  Index columns() const {
    const std::size_t chosen = options_.columns.size();
    return static_cast<Index>(chosen > 0 || rows_ == 0 ? chosen : dialect_.columns());
  }
  char* data() { return values_.data(); }

 private:
  static constexpr std::size_t max_title_lines = 1000;

  char separator() const { return dialect_.separator(); }

  template <class... Parts>
  [[noreturn]] void fail_at(Place place, const Parts&... parts) const {
    file_.fail("line ", place.line, ", column ", place.column + 1, ": ", parts...);
  }

  void read_all_columns(Lines& lines) {
    for (const auto skipped = options_.skip_lines.value_or(0); lines.number() < skipped;) {
      if (!lines.next())
        file_.fail("skip_lines is ", skipped, ", but the file ends after line ", lines.number());
    }
    read_head(lines);
    while (const auto line = lines.next()) add_line(lines.number(), *line);
  }

  void read_chosen_columns(Lines& lines) {
    ChosenColumns chosen(file_, lines, options_, type_);
    dialect_ = Dialect::guess("", {chosen.separator()});
    for (; const std::optional<Index> line = chosen.next_row(cells_); ++rows_) {
      for (const std::size_t place : chosen.places()) {
        values_.resize(values_.size() + element_size_);
        parse_cell({*line, place}, cells_[place], &values_[values_.size() - element_size_]);
      }
    }
  }

  /// Reads up to the row that settles the dialect. A first one with empty cells at an end may be a
  /// title or lack values, so it yields to a second that fills those cells.
  void read_head(Lines& lines) {
    Head head;
    std::optional<Dialect> found;
    for (std::size_t texts = 0; texts <= max_title_lines;) {
      const auto line = lines.next();
      if (!line) break;
      const std::string_view text = without_comment(*line);
      if (is_empty_row(text)) continue;
      if (head.emplace_back(Line{lines.number(), std::string(text)}).is_comment()) continue;
      ++texts;
      std::optional<Dialect> dialect = Dialect::of_row(text, options_, type_);
      if (!dialect && options_.skip_lines) dialect = Dialect::guess(text, options_);
      if (!dialect) continue;
      const bool is_final = found || !dialect->is_padded() || options_.skip_lines;
      if (!found || dialect->fills(*found)) found = dialect;
      if (is_final) break;
    }
    if (!found) return require_only_comments(head);

    dialect_ = *found;
    const auto first_row =
        std::find_if(head.begin(), head.end() - 1, [&](const Line& line) { return is_row(line); });
    first_line_ = first_row->number;
    check_titles(head.begin(), first_row);
    for (auto line = first_row; line != head.end(); ++line) add_line(line->number, line->text);
  }

  bool is_row(const Line& line) {
    dialect_.split_row(line.text, cells_);
    return cells_.size() == dialect_.columns() &&
           std::all_of(cells_.begin(), cells_.end(),
                       [&](auto cell) { return is_number(cell, type_); });
  }

  /// Throws rather than skip a line that may be a row.
  void check_titles(Head::const_iterator top, Head::const_iterator first_row) {
    const auto names_columns = [&](const Line& line) {
      return is_header(line.text, dialect_, type_);
    };
    const auto header_or_comment = std::find_if(top, first_row, names_columns);
    const auto header = std::find_if(header_or_comment, first_row, [&](const Line& line) {
      return !line.is_comment() && names_columns(line);
    });

    const Line* suspect = nullptr;
    const Line* last_title = nullptr;
    for (auto line = first_row; line != top;) {
      if ((--line)->is_comment()) {
        if (is_error_row(line->text, dialect_, line > header, type_)) suspect = &*line;
      } else if (may_be_row(line->text, dialect_, {!last_title, line > header_or_comment}, type_)) {
        suspect = &*line;
      } else if (!last_title) {
        last_title = &*line;
      }
    }
    if (suspect) {
      advice_ = "; if this line is a title or header, set skip_lines to " +
                std::to_string(first_line_ - 1);
      add_row(suspect->number, suspect->text);
      fail_at({suspect->number, 0}, "the line is not like the rows below it", advice_);
    }
    if (last_title) check_named_columns(*last_title, *first_row);
  }

  /// An empty column at the table's edge is no padding if the header has a name for it.
  void check_named_columns(const Line& header, const Line& row) {
    Cells names;
    split(header.text, separator(), names);
    split(row.text, separator(), cells_);
    if (names.size() != cells_.size()) return;
    if (names.size() - std::count(names.begin(), names.end(), "") <= dialect_.columns()) return;
    const std::size_t column = std::find(cells_.begin(), cells_.end(), "") - cells_.begin();
    fail_at({row.number, column}, "the cell is empty; write nan for a missing value or, to leave ",
            "out a column without values, set skip_lines to ", row.number - 1);
  }

  /// No line is all numbers: names the fault of the first that comes close.
  void require_only_comments(const Head& head) {
    const Line* first_text = nullptr;
    for (const Line& line : head) {
      dialect_ = Dialect::guess(line.text, options_);
      first_line_ = line.number;
      const bool comes_close = line.is_comment()
                                   ? is_error_row(line.text, dialect_, first_text != nullptr, type_)
                                   : may_be_row(line.text, dialect_, {true, false}, type_);
      if (comes_close) add_row(line.number, line.text);
      if (!first_text && !line.is_comment()) first_text = &line;
    }
    if (!first_text) return;
    fail_at({first_text->number, 0}, quoted_excerpt(first_text->text),
            " is text, and no row of numbers follows within ", max_title_lines,
            " lines; if one comes later, set skip_lines");
  }

  void add_line(Index line, std::string_view text) {
    text = without_comment(text);
    if (is_empty_row(text)) return;
    if (!starts_with_hash(text) || is_error_row(text, dialect_, true, type_)) add_row(line, text);
  }

  void add_row(Index line, std::string_view text) {
    dialect_.split_row(text, cells_);
    const std::size_t columns = dialect_.columns();
    const std::size_t start = values_.size();
    const std::size_t count = lesser(cells_.size(), columns);
    values_.resize(start + count * element_size_);
    for (std::size_t column = 0; column < count; ++column) {
      parse_cell({line, column}, cells_[column], values_.data() + start + column * element_size_);
    }
    if (cells_.size() != columns) {
      const bool may_be_decimal = separator() == ',' && columns <= 2 && cells_.size() <= 2;
      fail_at({line, count}, "the row has ", cells_.size(), " cells, but line ", first_line_,
              " has ", columns, may_be_decimal ? "; for decimal commas, set decimal_mark" : "",
              way_out("give every row the same length"));
    }
    ++rows_;
  }

  void parse_cell(Place place, std::string_view cell, char* value) {
    if (mark_ == '.' && !doubtful_ && parse_number(cell, type_, value) == Parsed::ok) return;

    const char mark = with_decimal_point(cell, options_, with_point_);
    const Parsed result = parse_number(with_point_, type_, value);
    if (result == Parsed::not_a_number) fail_at_text(place, cell);
    if (mark != 0) note_mark(place, cell, mark);
    if (result == Parsed::does_not_fit) {
      fail_at(place, quoted_excerpt(cell), " does not fit ", name_of(type_),
              "; load it as a type that holds it");
    }
  }

  [[noreturn]] void fail_at_text(Place place, std::string_view cell) const {
    if (cell.empty()) {
      fail_at(place, "the cell is empty; write nan for a missing value",
              separator() == '\t' ? "; if the tabs only align columns, set separator to ' '" : "",
              advice_);
    }
    const std::string text = quoted_excerpt(cell);
    if (cell[0] == '#') {
      fail_at(place, text, " is not a number; write nan for a missing value, or put a space ",
              "after the '#' of a comment");
    }
    // Parentheses alone may be an accountant's minus, as in (1,234).
    if (is_number(cell, NumberType::complex128) && cell.find_first_of(",;ij") != cell.npos) {
      fail_at(place, text, " is not a real number; if it is complex, load a complex type", advice_);
    }
    const char own = separator();
    const bool has_separator = cell.find_first_of(",;|\t") != cell.npos;
    fail_at(place, text, " is not a number",
            has_separator ? "; the separator is " + quoted_excerpt({&own, 1}) : "",
            way_out("correct it, or write nan for a missing value"),
            options_.columns.empty() && rows_ == 0 && dialect_.columns() > 1
                ? "; to leave out labels or text, set columns"
                : "");
  }

  /// The end of the message about a fault in `cells_`.
  std::string way_out(const std::string& usual) const {
    if (!options_.columns.empty())
      return "; " + usual +
             (rows_ == 0 ? "; if the line is a header, set skip_lines to pass it" : "");
    if (!advice_.empty()) return advice_;
    // What passed for the first rows may be the counts that programs write on top.
    const bool breaks_off = cells_.size() != dialect_.columns() || !is_number(cells_[0], type_);
    if (rows_ == 0 || rows_ > 3 || !breaks_off) return "; " + usual;
    return "; " + usual + "; if the lines above only hold counts, set skip_lines to pass them";
  }

  /// A file has one decimal mark. Where the separator does not imply it, some cell must show that
  /// the mark does not separate thousands.
  void note_mark(Place place, std::string_view cell, char mark) {
    if (mark_ == 0) {
      mark_ = mark;
      const bool is_implied =
          mark == '.' ? separator() != ';' || options_.separator : separator() == ';';
      if (!is_implied) doubtful_.emplace(place, cell);
    }
    if (mark != mark_) {
      fail_at(place, quoted_excerpt(cell), " has '", mark, "', but the decimal mark ",
              options_.decimal_mark ? "is set to '" : "of earlier cells is '", mark_,
              "'; thousands separators cannot be read");
    }
    if (doubtful_ && !may_be_grouped(cell)) doubtful_.reset();
  }

  const File& file_;
  NumberType type_;
  std::size_t element_size_;
  CsvOptions options_;

  Dialect dialect_;
  char mark_;  // 0 until a cell has one.
  std::optional<std::pair<Place, std::string>> doubtful_;
  Index first_line_ = 0;
  std::string advice_;  // Ends the message about a line that may be a header.

  Index rows_ = 0;
  std::vector<char> values_;

  Cells cells_;
  std::string with_point_;
};

}  // namespace

void read_csv(Input& file, const Target& target, const CsvOptions& options) {
  check_options(file.function(), options);
  Table table(file, target.type, options);

  Shape shape{2, {table.rows(), table.columns()}};
  if (target.required.rank == 1) {
    if (table.rows() > 1 && table.columns() > 1) {
      file.fail("the table is ", extents_text(shape), ", but a vector needs one column or one row",
                table.columns() == 2 && options.columns.empty()
                    ? "; for decimal commas, set decimal_mark"
                    : "");
    }
    shape = {1, {shape.size()}};
  } else if (table.columns() == 0) {  // No row tells the width.
    shape.extents[1] = greater<Index>(target.required.extents[1], 0);
  }
  const RawView view = create_view(file, target, shape);
  target.copy(view, view.packed_at(table.data()));
}

void load_csv(const std::string& path, const Target& target, const CsvOptions& options) {
  InputFile file("viewkit::load_csv", path);
  read_csv(file, target, options);
}

}  // namespace viewkit::detail::io
