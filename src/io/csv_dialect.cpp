#include "io/csv_dialect.hpp"

#include <algorithm>
#include <string>

#include <viewkit/detail/core/fail.hpp>

#include "io/file.hpp"
#include "io/number.hpp"

namespace viewkit::detail::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view separators = ",;|\t ";  // In the order in which they are tried.
constexpr std::string_view digits = "0123456789";

bool is_space(char c) { return c == ' ' || c == '\t'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_among(char c, std::string_view set) { return set.find(c) != npos; }

std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

/// Three letters in a row, which no slip of a finger makes.
bool has_word(std::string_view cell) {
  int run = 0;
  for (const char c : cell) {
    run = is_letter(c) || static_cast<unsigned char>(c) >= 0x80 ? run + 1 : 0;
    if (run == 3) return true;
  }
  return false;
}

bool is_spreadsheet_error(std::string_view cell) {
  if (cell == "#N/A" || cell == "#N/D" || cell == "#NV" || cell == "#NA") return true;
  return cell.size() > 3 && cell[0] == '#' && is_among(cell.back(), "!?") &&
         cell.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1) == cell.size() - 1;
}

/// What other programs write where a number would be.
bool is_placeholder(std::string_view cell) {
  constexpr std::string_view words[] = {"NA",   "N/A",  "n/a",  "na",    "null",  "NULL", "None",
                                        "true", "True", "TRUE", "false", "False", "FALSE"};
  return cell.find_first_not_of("-?*.") == npos || is_spreadsheet_error(cell) ||
         std::find(std::begin(words), std::end(words), cell) != std::end(words);
}

/// Also the full-width digits that East Asian keyboards type.
bool has_digit(std::string_view cell) {
  for (std::size_t i = 0; (i = cell.find("\xef\xbc", i)) != npos && i + 2 < cell.size(); ++i) {
    const auto last = static_cast<unsigned char>(cell[i + 2]);
    if (last >= 0x90 && last <= 0x99) return true;
  }
  return cell.find_first_of(digits) != npos;
}

/// "about 5" and "approx. 1.5".
bool is_remark_and_number(std::string_view cell, NumberType type) {
  const std::size_t space = cell.find(' ');
  return space != npos && is_number(cell.substr(space + 1), type);
}

/// 1.5x, $3, l.5, O7 and NA, but not x1.
bool resembles_number(std::string_view cell) {
  if (is_placeholder(cell)) return true;
  if (!has_digit(cell)) return false;
  if (!is_letter(cell[0])) return true;
  const std::string_view rest = cell.substr(1);
  return is_number(rest, NumberType::float64) &&
         (is_among(cell[0], "OoIl") || rest.find_first_not_of(digits) != npos);
}

}  // namespace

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
    if (start < line.size() && line[start] == '"') end = line.find('"', start + 1);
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

bool is_blank(std::string_view line) { return trim_end(line).empty(); }

bool is_comment(std::string_view line) {
  line = trim(line);
  return !line.empty() && line[0] == '#' &&
         !is_spreadsheet_error(line.substr(0, line.find_first_of(separators)));
}

bool is_number(std::string_view cell, NumberType type) {
  std::string text(cell);
  std::replace(text.begin(), text.end(), ',', '.');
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

std::optional<char> separator_of_row(std::string_view line, const CsvOptions& options,
                                     NumberType type) {
  Cells cells;
  const auto fits = [&](char separator, std::size_t fewest_cells) {
    split(line, separator, cells);
    return cells.size() >= fewest_cells && std::all_of(cells.begin(), cells.end(), [&](auto cell) {
             return is_number(cell, type);
           });
  };
  if (options.separator) return fits(*options.separator, 1) ? options.separator : std::nullopt;
  for (const char separator : separators) {
    // An empty cell between tabs must not pass for a run of spaces and shift its row.
    if (separator == ' ' && trim(line).find(' ') == npos) continue;
    if (separator != options.decimal_mark && fits(separator, 2)) return separator;
  }
  const char separator = likely_separator(line, options);
  return fits(separator, 1) ? std::optional(separator) : std::nullopt;
}

char likely_separator(std::string_view line, const CsvOptions& options) {
  if (options.separator) return *options.separator;
  for (const char separator : std::string_view(";|\t,")) {
    if (separator != options.decimal_mark && is_among(separator, line)) return separator;
  }
  return is_among(' ', trim(line)) ? ' ' : options.decimal_mark == ',' ? ';' : ',';
}

bool may_be_row(const Cells& cells, std::size_t columns, char separator, bool is_last,
                NumberType type) {
  const auto count = [&](const auto& test) {
    return static_cast<std::size_t>(std::count_if(cells.begin(), cells.end(), test));
  };
  const std::size_t numbers = count([&](auto cell) { return is_number(cell, type); });
  const std::size_t near_numbers = count(resembles_number);

  if (cells.size() == columns) {
    // A lone cell has no neighbour to give it away.
    if (columns == 1 && is_last && is_remark_and_number(cells[0], type)) return true;
    // Any sentence splits at spaces: "Experiment 3 results" is a title.
    const bool is_sentence = separator == ' ' && count(has_word) > numbers;
    return near_numbers == columns || (numbers > 0 && !is_sentence);
  }
  return is_last && (is_number(cells[0], type) ||
                     (near_numbers > 0 && count(has_digit) > 0 && count(has_word) == 0) ||
                     (is_placeholder(cells[0]) && numbers > 0));
}

}  // namespace viewkit::detail::io
