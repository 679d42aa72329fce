#include "io/csv_columns.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "io/csv_remarks.hpp"
#include "io/number.hpp"

namespace viewkit::detail::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t head_records = 1000;
constexpr Index most_record_lines = 1000;

/// Past the quote that ends the cell which opens at `start`, or npos. "" is a quote within it.
std::size_t end_of_quotes(std::string_view text, std::size_t start) {
  std::size_t quote = text.find('"', start + 1);
  while (quote != npos && text.substr(quote + 1, 1) == "\"") quote = text.find('"', quote + 2);
  return quote == npos ? npos : quote + 1;
}

bool has_open_quote(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('"', at)) != npos;) {
    // Anywhere but at the start of a cell, it is a letter like any other.
    const std::string_view before = trim(text.substr(0, at));
    const bool opens = before.empty() || is_among(before.back(), ",;|\"") || text[at - 1] == '\t';
    at = opens ? end_of_quotes(text, at) : at + 1;
    if (at == npos) return true;
  }
  return false;
}

/// A name as its author meant it.
std::string unescaped(std::string_view cell) {
  std::string name(cell);
  for (std::size_t at = 0; (at = name.find("\"\"", at)) != npos; ++at) name.erase(at, 1);
  return name;
}

}  // namespace

ChosenColumns::ChosenColumns(const File& file, Lines& lines, const CsvOptions& options,
                             NumberType type)
    : file_(file), lines_(lines), options_(options), type_(type), places_(options.columns.size()) {
  while (head_.size() < skipped_ + head_records) {
    std::optional<Record> record = read_record();
    if (!record) break;
    skipped_ += record->line <= options.skip_lines.value_or(0);
    head_.push_back(std::move(*record));
  }
  if (const int skip_lines = options.skip_lines.value_or(0); lines.number() < skip_lines)
    file.fail("skip_lines is ", skip_lines, ", but the file ends after line ", lines.number());
  settle_width();

  bool has_names = false;
  for (std::size_t c = 0; c < places_.size(); ++c) {
    const int* const number = std::get_if<int>(&options.columns[c]);
    has_names = has_names || !number;
    if (number && (*number < 0 || (!head_.empty() && static_cast<std::size_t>(*number) >= width_)))
      file.fail("there is no column ", *number, ": the rows have ", width_, ", numbered from 0");
    if (number) places_[c] = *number;
  }
  const std::size_t below_header = has_names ? find_names() : 0;
  next_ = options.skip_lines ? skipped_ : has_names ? below_header : find_numbers();
}

std::optional<Index> ChosenColumns::next_row(Cells& cells) {
  for (;;) {
    std::optional<Record> record = next_ < head_.size() ? std::move(head_[next_++]) : read_record();
    if (!record) return std::nullopt;
    current_ = std::move(*record);
    if (is_comment(current_)) continue;
    split(current_.text, separator_, cells);
    if (cells.size() > width_) split(without_comment(current_.text), separator_, cells);
    while (cells.size() > width_ && cells.back().empty()) cells.pop_back();
    if (cells.size() != width_)
      file_.fail("line ", current_.line, ": the row has ", cells.size(),
                 " cells, but the others have ", width_);
    cells.back() = trim(without_comment(cells.back()));
    return current_.line;
  }
}

std::optional<ChosenColumns::Record> ChosenColumns::read_record() {
  std::optional<std::string_view> line;
  do {
    line = lines_.next();
  } while (line && is_empty_row(*line));
  if (!line) return std::nullopt;
  Record record{lines_.number(), std::string(*line)};
  while (!starts_with_hash(record.text) && has_open_quote(record.text)) {
    line = lines_.next();
    if (!line || lines_.number() > record.line + most_record_lines)
      file_.fail("line ", record.line, ": a quote is not closed within ", most_record_lines,
                 " lines");
    (record.text += '\n') += *line;
  }
  return record;
}

void ChosenColumns::split(std::string_view text, char separator, Cells& cells) const {
  cells.clear();
  if (separator == ' ') text = trim(text);
  for (std::size_t start = 0;; ++start) {
    start = lesser(text.find_first_not_of(separator == '\t' ? " " : " \t", start), text.size());
    std::size_t end = start;
    if (text.substr(start, 1) == "\"") end = end_of_quotes(text, start);
    if (text.substr(start, 1) == "(" && is_complex_type(type_)) end = text.find(')', start);
    if (end == npos) end = start;
    end = separator == ' ' ? text.find_first_of(" \t", end) : text.find(separator, end);
    const std::string_view cell = trim(text.substr(start, end - start));
    const bool is_quoted = cell.size() > 1 && cell.front() == '"' && cell.back() == '"';
    cells.push_back(is_quoted ? trim(cell.substr(1, cell.size() - 2)) : cell);
    if (end == npos) return;
    start = end;
  }
}

Cells ChosenColumns::cells_of(const Record& record) const {
  Cells cells;
  split(record.text, separator_, cells);
  return cells;
}

bool ChosenColumns::has_number(const Cells& cells) const {
  return std::any_of(cells.begin(), cells.end(), [&](auto cell) { return is_number(cell, type_); });
}

/// A row's label may begin with '#' too, but then no space follows, and the row is as wide as any.
bool ChosenColumns::is_comment(const Record& record) const {
  if (!starts_with_hash(record.text)) return false;
  const Cells cells = cells_of(record);
  return trim(record.text).substr(1, 1) == " " || cells.size() != width_ || !has_number(cells);
}

/// The separator that cuts most records into equally many cells. Between widths, later rows decide.
void ChosenColumns::settle_width() {
  std::size_t most = 0;
  separator_ = options_.separator.value_or(options_.decimal_mark == ',' ? ';' : ',');
  Cells cells;
  for (const char separator : std::string_view(";|\t, ")) {
    if (options_.separator.value_or(separator) != separator || separator == options_.decimal_mark)
      continue;
    std::map<std::size_t, std::size_t> counts;
    for (std::size_t r = head_.size(); r > skipped_; --r) {
      if (starts_with_hash(head_[r - 1].text)) continue;
      split(head_[r - 1].text, separator, cells);
      const std::size_t count = cells.size() > 1 ? ++counts[cells.size()] : 0;
      if (count <= most) continue;
      most = count;
      separator_ = separator;
      width_ = cells.size();
    }
    // Spaces are in any text, so they separate only where nothing else does.
    if (separator == ',' && 2 * most >= head_.size() - skipped_ && most > 0) break;
  }
}

/// Returns the record after the header.
std::size_t ChosenColumns::find_names() {
  std::string missing;
  std::size_t most_found = 0;
  for (std::size_t r = 0; r < (options_.skip_lines ? skipped_ : head_.size()); ++r) {
    Cells cells;
    split(starts_with_hash(head_[r].text) ? trim(head_[r].text).substr(1) : head_[r].text,
          separator_, cells);
    if (starts_with_hash(head_[r].text) && cells.size() != width_) cells = cells_of(head_[r]);
    if (cells.size() + 1 < width_ || cells.size() > width_) continue;
    // R leaves out the name of its column of row labels. A row that ends in a separator has no
    // such.
    const bool is_shifted = cells.size() < width_ && !cells_of(head_.back()).back().empty();
    std::vector<std::string> names(is_shifted);
    std::transform(cells.begin(), cells.end(), std::back_inserter(names), unescaped);

    std::size_t found = 0;
    const std::string* lacking = nullptr;
    for (std::size_t c = 0; c < places_.size(); ++c) {
      const auto* const name = std::get_if<std::string>(&options_.columns[c]);
      if (!name) continue;
      const auto count = std::count(names.begin(), names.end(), *name);
      if (count > 1 && !name->empty())
        file_.fail("line ", head_[r].line, ": ", count, " columns are called ",
                   quoted_excerpt(*name), "; choose one by its number");
      places_[c] = std::find(names.begin(), names.end(), *name) - names.begin();
      found += count > 0;
      if (count == 0 && !lacking) lacking = name;
    }
    if (!lacking) return r + 1;
    if (missing.empty() || found > most_found) {
      missing = "no column is called " + quoted_excerpt(*lacking) + ": line " +
                std::to_string(head_[r].line) + " has";
      for (std::size_t c = 0; c < lesser<std::size_t>(cells.size(), 12); ++c)
        missing += ' ' + quoted_excerpt(cells[c]);
      most_found = found;
    }
  }
  file_.fail(missing.empty() ? "there is no header that names the columns" : missing);
}

/// Returns the first record that may be a row, if a faulty one: it follows a header, or has a
/// number somewhere, or a word for a missing one in a chosen column.
std::size_t ChosenColumns::find_numbers() const {
  std::optional<std::size_t> padded;  // With empty cells. It is a title only if a header follows.
  bool has_text = false;
  for (std::size_t r = 0; r < head_.size(); ++r) {
    if (is_comment(head_[r])) continue;
    has_text = true;
    const Cells cells = cells_of(head_[r]);
    const bool has_value = std::any_of(places_.begin(), places_.end(), [&](std::size_t c) {
      return c < cells.size() && !cells[c].empty() &&
             (is_number(cells[c], type_) || is_placeholder(cells[c]));
    });
    if (cells.size() != width_) {
      const bool is_last = r + 1 < head_.size() && cells_of(head_[r + 1]).size() == width_;
      if (has_value && is_last && separator_ != ' ') return r;
    } else if (has_value || has_number(cells)) {
      return is_numeric_header(r) ? r + 1 : padded.value_or(r);
    } else if (names_each_column(cells)) {
      return r + 1;
    } else {
      padded = r;
    }
  }
  if (!has_text) return head_.size();
  file_.fail("no row of numbers is within the first ", head_records,
             " lines; if one comes later, set skip_lines");
}

/// The row labels need no name, nor does the void after a separator that ends every line.
bool ChosenColumns::names_each_column(const Cells& cells) const {
  const bool ends_in_void = width_ > 2 && cells_of(head_.back()).back().empty() &&
                            std::count(places_.begin(), places_.end(), width_ - 1) == 0;
  return std::count(cells.begin() + 1, cells.end() - ends_in_void, "") == 0;
}

/// pandas calls columns 0, 1, 2 where they have no names. Other numbers may be names or values.
bool ChosenColumns::is_numeric_header(std::size_t record) const {
  if (record + 1 == head_.size() || width_ == 1) return false;
  for (std::size_t r = 0; r < record; ++r) {
    if (!is_comment(head_[r]) && cells_of(head_[r]).size() + 1 >= width_)
      return false;  // That is the header.
  }
  const Cells cells = cells_of(head_[record]);
  const std::string_view label = cells[0], next_label = cells_of(head_[record + 1])[0];
  if (is_number(label, type_)) return false;
  bool counts = true;
  for (std::size_t c = 1; c < width_; ++c) counts = counts && cells[c] == std::to_string(c - 1);
  const bool stands_out = label.empty() ? !next_label.empty() : is_number(next_label, type_);
  if (counts && stands_out) return true;
  if (!stands_out && !(counts && width_ > 2)) return false;
  file_.fail("line ", head_[record].line, " may be a header or a row; set skip_lines to ",
             head_[record].line, " for a header, or to ", head_[record].line - 1);
}

}  // namespace viewkit::detail::io
