#include "io/csv_remarks.hpp"

#include <algorithm>
#include <string>

namespace viewkit::detail::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_letter(char c) { return is_capital(c) || (c >= 'a' && c <= 'z'); }
bool is_beyond_ascii(char c) { return static_cast<unsigned char>(c) >= 0x80; }

template <class Range, class Test>
std::size_t count(const Range& range, const Test& test) {
  return std::count_if(range.begin(), range.end(), test);
}

std::size_t count_numbers(const Cells& cells, NumberType type) {
  return count(cells, [&](auto cell) { return is_number(cell, type); });
}

/// A spreadsheet pads titles to the table's width.
Cells cells_of_text(std::string_view line, const Dialect& dialect) {
  Cells cells;
  dialect.split_line(line, cells);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(separators));
}

/// The shape of a spreadsheet's error values in every language: #N/A, #NV, #¡VALOR! and #NOM ?,
/// but not #note, #X or #T=300.
bool is_hash_and_capitals(std::string_view cell) {
  if (cell.size() < 3 || cell[0] != '#') return false;
  std::string_view name = cell.substr(1);
  const bool is_punctuated = name.find_first_of("/!?") != npos;
  if (is_among(name.back(), "!?")) name = trim(name.substr(0, name.size() - 1));
  const std::size_t capitals = count(name, is_capital);
  const std::size_t letters = capitals + count(name, is_beyond_ascii);
  return letters + count(name, [](char c) { return is_among(c, "/0_"); }) == name.size() &&
         (is_punctuated ? letters : capitals) > 0 && !is_number(name, NumberType::float64);
}

/// One that its punctuation tells from a comment such as #TODO.
bool is_error_value(std::string_view cell) {
  return is_hash_and_capitals(cell) && cell.find_first_of("/!?") != npos;
}

/// What a spreadsheet writes for a number that is too wide for its column.
bool is_hashes(std::string_view cell) { return cell.size() > 3 && consists_of(cell, "#"); }

/// What programs write in words where a number would be: NA, <NA>, n.a., (null), None, TRUE.
bool is_placeholder_word(std::string_view cell) {
  constexpr std::string_view words[] = {"na",      "nat",     "nil",       "null", "none",
                                        "missing", "nothing", "undefined", "true", "false"};
  std::string word;
  for (const char c : cell) {
    if (!is_among(c, "<>()[]./'")) word += is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
  if (word == "na" && count(cell, is_capital) == 1) return false;  // Sodium, or nanoamperes.
  return std::find(std::begin(words), std::end(words), word) != std::end(words) || cell == "\\N" ||
         cell.rfind("Err:", 0) == 0 || is_error_value(first_word(cell));
}

/// Three letters in a row, which no slip of a finger makes.
bool has_word(std::string_view cell) {
  int run = 0;
  for (const char c : cell) {
    run = is_letter(c) || is_beyond_ascii(c) ? run + 1 : 0;
    if (run == 3) return true;
  }
  return false;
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

/// nan, 1.5x, $3, l.5, O7 and NA, but not x1.
bool resembles_number(std::string_view cell) {
  if (is_placeholder(cell) || is_number(cell, NumberType::float64)) return true;
  if (!has_digit(cell)) return false;
  if (!is_letter(cell[0])) return true;
  const std::string_view rest = cell.substr(1);
  return is_number(rest, NumberType::float64) &&
         (is_among(cell[0], "OoIl") || !consists_of(rest, digits));
}

}  // namespace

bool is_placeholder(std::string_view cell) {
  return consists_of(cell, "-?*.") || is_placeholder_word(cell) || is_hash_and_capitals(cell) ||
         is_hashes(cell);
}

bool starts_with_hash(std::string_view line) { return trim(line).rfind('#', 0) == 0; }

std::string_view without_comment(std::string_view line) {
  for (std::size_t at = 0; (at = line.find('#', at)) != npos;) {
    const std::string_view before = trim(line.substr(0, at));
    const std::string_view word = first_word(line.substr(at));
    // 1;#Error, "#N/A" and 1.#INF have it where a cell must begin or go on.
    const bool is_in_cell =
        before.empty() ||
        (word.size() > 1 && (is_among(before.back(), ",;|") || is_among(line[at - 1], "\".")));
    const bool is_value = is_in_cell || is_error_value(word) ||
                          (line[at - 1] != ' ' && (is_hash_and_capitals(word) || is_hashes(word)));
    if (!is_value) return line.substr(0, at);
    at += word.size();
  }
  return line;
}

bool is_error_row(std::string_view line, const Dialect& dialect, bool is_in_table,
                  NumberType type) {
  const std::string_view word = first_word(trim(line));
  const bool is_name = word.size() > 1 && (is_letter(word[1]) || is_beyond_ascii(word[1])) &&
                       !is_number(word.substr(1), type);
  if (!is_name && !is_hashes(word)) return false;

  Cells cells;
  dialect.split_line(trim(line), cells);
  const std::string_view first = cells[0];
  const bool has_no_text = std::all_of(cells.begin() + 1, cells.end(), resembles_number);
  const std::size_t tabs = std::count(line.begin(), line.end(), '\t');
  const bool fits = has_no_text && (cells.size() == dialect.columns() ||
                                    (dialect.separator() == '\t' && tabs + 1 == dialect.columns()));
  // Spaces part the words of any comment, as in "#STEP 100", so they are no sign of a row.
  const bool has_cells = dialect.separator() != ' ';
  const bool has_numbers = has_cells && count_numbers(cells, type) > 0;

  // The less the first cell looks like an error value, the more the rest must look like a row.
  if (is_error_value(word)) return has_numbers || has_no_text;
  if (is_hash_and_capitals(first)) {
    const bool is_initials = first.size() == 3;  // #NV
    return has_numbers || (fits && (is_initials || (has_cells && is_in_table)));
  }
  return first == word && has_numbers && fits && (is_in_table || is_hashes(word));
}

bool is_header(std::string_view line, const Dialect& dialect, NumberType type) {
  if (starts_with_hash(line)) line = trim(line).substr(1);
  const Cells cells = cells_of_text(line, Dialect::guess(line, {}));
  return cells.size() == dialect.columns() && count_numbers(cells, type) == 0;
}

bool may_be_row(std::string_view line, const Dialect& dialect, Standing standing, NumberType type) {
  const Cells cells = cells_of_text(line, dialect);
  if (cells.empty()) return false;
  const std::size_t numbers = count_numbers(cells, type);
  const std::size_t near_numbers = count(cells, resembles_number);

  if (cells.size() == dialect.columns()) {
    // A lone cell has no neighbour to give it away.
    if (cells.size() == 1 && standing.is_last && is_remark_and_number(cells[0], type)) return true;
    // Any sentence splits at spaces: "Experiment 3 results" is a title, unless below a header.
    const bool is_sentence = dialect.separator() == ' ' && count(cells, has_word) > numbers &&
                             !(standing.is_last && standing.is_below_header);
    return near_numbers == cells.size() || (numbers > 0 && !is_sentence);
  }
  return standing.is_last &&
         (is_number(cells[0], type) || (is_placeholder(cells[0]) && numbers > 0) ||
          (near_numbers > 0 && count(cells, has_digit) > 0 && count(cells, has_word) == 0) ||
          (near_numbers == cells.size() && count(cells, is_placeholder_word) > 0));
}

}  // namespace viewkit::detail::io
