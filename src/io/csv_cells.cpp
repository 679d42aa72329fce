#include "io/csv_cells.hpp"

#include "io/file.hpp"
#include "io/number.hpp"

namespace viewkit::detail::io {
namespace {

/// Past the quotes or parentheses with which a cell begins at `start`, or else `start`.
std::size_t end_of_brackets(std::string_view line, std::size_t start) {
  if (line[start] == '"')
    return end_of_quotes(line, start) == npos ? start : end_of_quotes(line, start);
  const std::size_t end = line.find_first_not_of("0123456789+-.,; eEdDqQijnNaAfFI", start + 1);
  return end != npos && line[end] == ')' ? end : start;
}

}  // namespace

void check_options(const char* function, const CsvOptions& options) {
  const auto shown = [](char c) { return quoted_excerpt({&c, 1}); };
  if (const char c = options.separator.value_or(','); !is_among(c, separators))
    fail(function, "the separator ", shown(c), " is not one of ',', ';', '|', tab and space");
  if (const char c = options.decimal_mark.value_or('.'); !is_among(c, ".,"))
    fail(function, "the decimal mark ", shown(c), " is neither '.' nor ','");
  if (options.separator == ',' && options.decimal_mark == ',')
    fail(function, "the separator and the decimal mark cannot both be ','");
  if (options.skip_lines.value_or(0) < 0 || options.skip_footer.value_or(0) < 0)
    fail(function, "skip_lines and skip_footer must not be negative");
}

std::size_t end_of_quotes(std::string_view text, std::size_t start) {
  std::size_t quote = text.find('"', start + 1);
  while (quote != npos && text.substr(quote + 1, 1) == "\"") quote = text.find('"', quote + 2);
  return quote == npos ? npos : quote + 1;
}

void split(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  if (separator == ' ') line = trim(line);
  const char blank = separator == '\t' ? ' ' : '\t';
  for (std::size_t start = 0;; ++start) {
    while (start < line.size() && (line[start] == ' ' || line[start] == blank)) ++start;
    const char first = start < line.size() ? line[start] : ' ';
    std::size_t end = first == '"' || first == '(' ? end_of_brackets(line, start) : start;
    end = separator == ' ' ? std::find_if(line.begin() + end, line.end(), is_space) - line.begin()
                           : lesser(line.find(separator, end), line.size());
    std::size_t last = end;
    while (last > start && is_space(line[last - 1])) --last;
    std::string_view& cell = cells.emplace_back(line.data() + start, last - start);
    if (first == '"' && cell.size() > 1 && cell.back() == '"')
      cell = trim(cell.substr(1, cell.size() - 2));
    if (end == line.size()) return;
    start = end;
  }
}

bool is_empty_row(std::string_view line) {
  return consists_of(line, ",;|\t \"") && trim(line) != "\"\"";
}

char with_decimal_point(std::string_view cell, const CsvOptions& options, std::string& text) {
  text.erase().append(cell);
  // The comma in (1.5,2) parts a complex number. With decimal commas that is (1,5;2), or (1,5+2j).
  const bool is_bracketed = !cell.empty() && cell[0] == '(';
  if (is_bracketed && cell.find_first_of(";j") == npos && cell.rfind("i)") == npos &&
      options.decimal_mark != ',') {
    return is_among('.', cell) ? '.' : 0;
  }
  char mark = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (mark == 0 && (c == '.' || c == ',')) mark = c;
    if (c == ',' || c == ';') text[i] = c == ',' ? '.' : ',';
    if (c == '\xe2' && text.compare(i, 3, "\xe2\x88\x92") == 0) text.replace(i, 3, 1, '-');
  }
  return mark;
}

bool is_number(std::string_view cell) {
  std::complex<double> value;
  if (parse_number(cell, NumberType::float64, &value) != Parsed::not_a_number) return true;
  std::string text;
  with_decimal_point(cell, {}, text);
  return parse_number(text, NumberType::complex128, &value) != Parsed::not_a_number;
}

bool may_be_grouped(std::string_view cell) {
  if (!cell.empty() && is_among(cell[0], "+-")) cell.remove_prefix(1);
  const std::size_t mark = cell.find_first_not_of(digits);
  return mark >= 1 && mark <= 3 && cell[0] != '0' && cell.size() == mark + 4 &&
         cell.find_first_not_of(digits, mark + 1) == npos;
}

}  // namespace viewkit::detail::io
