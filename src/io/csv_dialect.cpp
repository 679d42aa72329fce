#include "io/csv_dialect.hpp"

#include <algorithm>

#include <viewkit/detail/core/fail.hpp>

#include "io/file.hpp"
#include "io/number.hpp"

namespace viewkit::detail::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_space(char c) { return c == ' ' || c == '\t'; }

std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::size_t count_tab_cells(std::string_view line) {
  return std::count(line.begin(), line.end(), '\t') + 1;
}

std::size_t count_leading_empty(const Cells& cells) {
  return std::find_if(cells.begin(), cells.end(), [](auto cell) { return !cell.empty(); }) -
         cells.begin();
}

void drop_trailing_empty(Cells& cells, std::size_t kept) {
  while (cells.size() > kept && cells.back().empty()) cells.pop_back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

void check_options(const char* function, const CsvOptions& options) {
  const auto shown = [](char c) { return quoted_excerpt({&c, 1}); };
  if (options.separator && !is_among(*options.separator, separators)) {
    fail(function, "the separator ", shown(*options.separator),
         " is not one of ',', ';', '|', tab and space");
  }
  if (options.decimal_mark && !is_among(*options.decimal_mark, ".,")) {
    fail(function, "the decimal mark ", shown(*options.decimal_mark), " is neither '.' nor ','");
  }
  if (options.separator == ',' && options.decimal_mark == ',') {
    fail(function, "the separator and the decimal mark cannot both be ','");
  }
  if (options.skip_lines.value_or(0) < 0) fail(function, "skip_lines must not be negative");
}

void split(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  line = trim_end(line);
  for (std::size_t start = 0;; ++start) {
    while (start < line.size() && is_space(line[start]) &&
           (separator != '\t' || line[start] == ' ')) {
      ++start;
    }
    std::size_t end = start;
    if (start < line.size() && (line[start] == '"' || line[start] == '(')) {
      end = line.find(line[start] == '(' ? ')' : '"', start + 1);
    }
    end = separator == ' ' ? line.find_first_of(" \t", end) : line.find(separator, end);
    std::string_view cell = trim_end(line.substr(start, end - start));
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
      cell = trim(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
    if (end == npos) return;
    start = end;
  }
}

bool is_empty_row(std::string_view line) {
  // A lone "" is how pandas keeps a missing value apart from a blank line.
  return consists_of(line, ",;|\t \"") && trim(line) != "\"\"";
}

char with_decimal_point(std::string_view cell, const CsvOptions& options, std::string& text) {
  text = cell;
  // The comma in (1.5,2) parts a complex number. With decimal commas that is (1,5;2), or (1,5+2j).
  const bool is_bracketed = !cell.empty() && cell[0] == '(';
  if (is_bracketed && cell.find_first_of(";j") == npos && cell.rfind("i)") == npos &&
      options.decimal_mark != ',') {
    return is_among('.', cell) ? '.' : 0;
  }
  char mark = 0;
  for (char& c : text) {
    if (mark == 0 && (c == '.' || c == ',')) mark = c;
    c = c == ',' ? '.' : c == ';' ? ',' : c;
  }
  return mark;
}

bool is_number(std::string_view cell, NumberType type) {
  std::string text;
  with_decimal_point(cell, {}, text);
  std::complex<double> value;
  return parse_number(text, is_complex_type(type) ? type : NumberType::float64, &value) !=
         Parsed::not_a_number;
}

bool may_be_grouped(std::string_view cell) {
  if (!cell.empty() && is_among(cell[0], "+-")) cell.remove_prefix(1);
  const std::size_t mark = cell.find_first_not_of(digits);
  return mark >= 1 && mark <= 3 && cell[0] != '0' && cell.size() == mark + 4 &&
         cell.find_first_not_of(digits, mark + 1) == npos;
}

Dialect::Dialect(std::string_view row, char separator, const CsvOptions& options)
    : separator_(separator), may_align_(separator == '\t' && !options.separator) {
  Cells cells;
  split(row, separator, cells);
  width_ = separator == '\t' ? count_tab_cells(row) : cells.size();
  drop_trailing_empty(cells, 1);
  if (may_align_) indent_ = lesser(count_leading_empty(cells), cells.size() - 1);
  columns_ = cells.size() - indent_;
}

std::optional<Dialect> Dialect::of_row(std::string_view line, const CsvOptions& options,
                                       NumberType type) {
  Cells cells;
  const auto fits = [&](const Dialect& dialect) {
    dialect.split_line(line, cells);
    return std::all_of(cells.begin(), cells.end(),
                       [&](auto cell) { return is_number(cell, type); });
  };
  for (const char separator : options.separator ? "" : separators) {
    // An empty cell between tabs must not pass for a run of spaces and shift its row.
    if (separator == options.decimal_mark || !is_among(separator, trim(line))) continue;
    const Dialect dialect(line, separator, options);
    if ((dialect.columns_ > 1 || dialect.is_padded()) && fits(dialect)) return dialect;
  }
  const Dialect dialect = guess(line, options);
  return fits(dialect) ? std::optional(dialect) : std::nullopt;
}

Dialect Dialect::guess(std::string_view line, const CsvOptions& options) {
  if (options.separator) return {line, *options.separator, options};
  // The comma in (1.5,2) separates no cells.
  std::string_view rest = trim(line);
  if (rest.rfind('(', 0) == 0) {
    rest.remove_prefix(rest.find(')') + 1);
    rest = rest.substr(0, rest.find('('));
  }
  for (const char separator : std::string_view(";|\t,")) {
    if (separator != options.decimal_mark && is_among(separator, separator == '\t' ? line : rest)) {
      return {line, separator, options};
    }
  }
  const char unused = options.decimal_mark == ',' ? ';' : ',';
  return {line, is_among(' ', rest) ? ' ' : unused, options};
}

void Dialect::split_line(std::string_view line, Cells& cells) const {
  split(line, separator_, cells);
  drop_trailing_empty(cells, columns_);
  if (indent_ == 0) return;
  if (count_leading_empty(cells) >= indent_) {
    cells.erase(cells.begin(), cells.begin() + indent_);
  } else if (count_tab_cells(line) ==
             width_) {  // The indent was a cell after all: this line fills it.
    cells.resize(greater(cells.size(), indent_ + columns_));
  }
}

void Dialect::split_row(std::string_view line, Cells& cells) const {
  // A spreadsheet writes equally many tabs in each row, and then every one of them counts.
  if (may_align_ && count_tab_cells(line) != width_) {
    split(line, ' ', cells);
    if (cells.size() == columns_) return;
  }
  split_line(line, cells);
}

}  // namespace viewkit::detail::io
