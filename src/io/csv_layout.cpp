#include "io/csv_layout.hpp"

#include <tuple>

namespace viewkit::detail::io {
namespace {

constexpr std::size_t most_titles = 1000;

bool is_value(std::string_view cell) {
  return !cell.empty() && (is_number(cell) || is_missing(cell));
}

Cells without_padding(Cells cells) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// Tests a header's cells for a name. A save puts ' before one that looks like a formula.
auto is_called(std::string_view name) {
  return [name = std::string(trim(name))](std::string_view cell) {
    std::string text(cell);
    for (std::size_t at = 0; (at = text.find("\"\"", at)) != npos; ++at) text.erase(at, 1);
    return text == name || text == '\'' + name;
  };
}

}  // namespace

Layout::Layout(Input& file, const CsvOptions& options)
    : file_(file),
      options_(options),
      records_(file, options.skip_footer.value_or(0)),
      places_(options.columns.size()) {
  read_head();
  grid_ = Grid::of(file, head_, next_, options);
  if (grid_.sample == npos) return;
  sample_ = cells_of(grid_.sample);

  const bool has_names = any(options.columns, [](auto& column) { return column.index() == 1; });
  const char header_separator = has_names ? find_named_header() : 0;
  if (!options.skip_lines) find_first_row(has_names ? header_ + 1 : 0);

  // An empty column is no padding if the header names it or, without one, `missing` can fill it.
  Cells names(options.missing ? grid_.width : 0, "-");
  if (has_header()) split(without_comment(head_[header_].text), grid_.separator, names);
  if (names.size() == grid_.width) grid_.include(names), sample_ = cells_of(grid_.sample);
  find_places(has_names ? names_in(header_, header_separator) : Cells());
}

void Layout::read_head() {
  const int skipped = options_.skip_lines.value_or(0);
  std::size_t texts = 0, rows = 0;
  for (Record record; texts <= most_titles && rows < 2 && records_.next(record);) {
    head_.push_back(record);
    next_ += record.line <= skipped;
    if (record.line <= skipped || !record.is_text() || is_empty_row(record.text)) continue;
    texts += 1 + lesser<std::size_t>(record.text.size() / 1000, 19);  // Fewer of a wide table.
    head_.back().separator = separator_of_numbers(record.text, options_);
    if (head_.back().separator == 0) continue;
    const bool is_full = !is_among('#', record.text) && is_among(record.text[0], digits) &&
                         is_among(record.text.back(), digits);
    rows += is_full && options_.columns.empty() ? 2 : 1;  // Then a second row would tell no more.
  }
  if (const Index lines = records_.lines_read(); lines < skipped)
    file_.fail("skip_lines is ", skipped, ", but the file ends after line ", lines);
}

Cells Layout::cells_of(std::size_t record) const {
  Cells cells;
  grid_.split_row(head_[record], cells);
  return cells;
}

bool Layout::is_label(std::size_t column) const {
  return column < sample_.size() && !is_number(sample_[column]) &&
         !is_placeholder(sample_[column]) && any(sample_, is_number);
}

/// Whether a record has a name for each column. The first, with the rows' labels, needs none.
bool Layout::is_header(std::size_t record) const {
  const Cells cells = without_padding(cells_of(record));
  return !starts_with_hash(head_[record].text) && cells.size() >= grid_.columns() &&
         cells.size() <= grid_.width && !any(cells, is_number) && !all(cells, resembles_number) &&
         std::count(cells.begin() + 1, cells.end(), "") == 0;
}

bool Layout::fits(const Cells& names) const {
  return names.size() >= grid_.columns() &&
         without_padding(names).size() <= grid_.width - grid_.indent;
}

/// A header may be a comment, as numpy.savetxt writes it. R's has no name for the row labels, which
/// show as text, as quoted where numbers are not, or as 1, 2 before numbers and no commas.
Cells Layout::names_in(std::size_t record, char separator) const {
  const std::string_view text = head_[record].text, row = trim(head_[grid_.sample].text);
  Cells names;
  split(without_comment(text.substr(starts_with_hash(text) ? text.find('#') + 1 : 0)), separator,
        names);
  for (std::size_t i = 0; i < grid_.indent && names.size() > 1 && names[0].empty(); ++i)
    names.erase(names.begin());
  if (names.size() + 1 != grid_.columns()) return names;
  const bool is_quoted =
      row[0] == '"' && count(row, [](char c) { return c == '"'; }) < 2 * sample_.size();
  const bool is_counted = grid_.separator != ',' && all(sample_, is_value) && sample_[0] == "2" &&
                          grid_.sample > 0 && cells_of(grid_.sample - 1)[0] == "1";
  if (is_label(0) || is_quoted || is_counted) names.insert(names.begin(), "");
  return names;
}

/// Takes the record with most of the names, and returns its separator. A line of text goes before a
/// comment, which may have another separator, and a later comment before an earlier one.
char Layout::find_named_header() {
  std::tuple<std::size_t, bool, int, std::size_t> best;
  char best_separator = 0;
  bool is_in_table = false;
  for (std::size_t r = 0; r < (options_.skip_lines ? next_ : head_.size()); ++r) {
    const bool is_text = !starts_with_hash(head_[r].text);
    const Cells cells = cells_of(r);
    const bool is_row = is_text && cells.size() == grid_.columns() && any(cells, is_value);
    const bool is_found = std::get<0>(best) == options_.columns.size() && std::get<1>(best);
    if (is_row && is_found) break;
    if (is_row && is_in_table) continue;
    is_in_table = is_in_table || is_row || is_header(r);
    for (const char separator : {grid_.separator, ' ', ','}) {
      const Cells names = names_in(r, separator);
      const auto is_there = [&](const auto& column) {
        return column.index() == 0 || any(names, is_called(std::get<1>(column)));
      };
      const int rank = 2 * is_header(r) + (separator == grid_.separator);
      const std::tuple score(count(options_.columns, is_there), fits(names), rank,
                             is_text ? 0 : r + 1);
      if (is_found && score == best && rank == 3 && head_[r].text != head_[header_].text)
        file_.fail("line ", head_[r].line, " has these names too; choose the columns by number");
      if (score > best) best = score, header_ = r, best_separator = separator;
      if (is_text && !grid_.may_align) break;
    }
    if (is_row && all(cells, is_number)) break;
  }
  if (!has_header()) file_.fail("there is no header that names the columns");
  return best_separator;
}

void Layout::find_places(const Cells& names) {
  const std::size_t width = grid_.width - grid_.indent;
  for (std::size_t c = 0; options_.columns.empty() && c < grid_.columns(); ++c)
    places_.push_back(c);
  for (std::size_t c = 0; c < options_.columns.size(); ++c) {
    if (const int* const number = std::get_if<int>(&options_.columns[c])) {
      places_[c] = *number;
      if (places_[c] < width) continue;
      file_.fail("there is no column ", *number, ": the rows have ", width, ", numbered from 0");
    }
    const std::string& name = std::get<1>(options_.columns[c]);
    const std::size_t times = count(names, is_called(name));
    std::string header = "line " + std::to_string(head_[header_].line) + " has";
    for (std::size_t i = 0; i < lesser<std::size_t>(names.size(), 12); ++i)
      header += ' ' + quoted_excerpt(names[i]);
    if (times == 0) file_.fail("no column is called ", quoted_excerpt(name), ": ", header);
    if (times > 1 && !name.empty())
      file_.fail(times, " columns are called ", quoted_excerpt(name), "; choose one by its number");
    if (!fits(names)) {
      file_.fail(header, ", but line ", sample_line(), " has ", grid_.columns(),
                 " cells; choose the columns by number or, for decimal commas, set decimal_mark");
    }
    places_[c] = std::find_if(names.begin(), names.end(), is_called(name)) - names.begin();
  }
}

/// For a line that starts with '#': whether that is an error value or a label, and no comment.
bool Layout::is_row_despite_hash(std::string_view text, const Cells& cells,
                                 bool is_in_table) const {
  if (cells[0].size() < 2) return false;
  const bool is_as_wide = cells.size() == grid_.columns();
  // Spaces part the words of any comment, so they are no sign of a row.
  const bool has_numbers = grid_.separator != ' ' && any(cells, is_number);
  const bool has_no_text = std::all_of(cells.begin() + 1, cells.end(), resembles_number);
  const bool is_remark = cells.size() == 1 && !is_as_wide && !grid_.may_align;  // As #TODO! is.
  if (starts_with_error_value(trim(text))) return has_numbers || (has_no_text && !is_remark);
  if (is_hashes(cells[0]))
    return is_as_wide && cells.size() > 1 && has_no_text && (has_numbers || is_in_table);
  return is_as_wide && !is_among(cells[0][1], " #") && any(cells, is_number) &&
         (is_label(0) || (is_in_table && !any(sample_, is_number)));
}

/// For a line without numbers, as wide as the table: whether it is a row, and not one of units.
bool Layout::is_row_below_header(const Cells& cells) const {
  for (std::size_t c = 0; c < cells.size(); ++c) {
    if (is_label(c) && !is_label_of_units(cells[c])) return true;
  }
  if (all(cells, [](auto cell) { return is_failure(cell) || resembles_number(cell); })) return true;
  // A lone word is a value, unless it is a unit ("meters") or has a title above it ("Results").
  constexpr std::string_view small = "abcdefghijklmnopqrstuvwxyz";
  const std::string_view above = trim(head_[header_].text), word = cells[0];
  return cells.size() == 1 && word.size() > 4 && has_word(word) && !is_among(word.back(), ")]s") &&
         above.find_first_of(" =:") == npos &&
         (above.size() <= 2 || is_among(above[0], small) || word.find_first_of(small) == npos);
}

/// For a record above the sample.
bool Layout::may_be_row(std::size_t record, bool is_next_to_table) const {
  const std::string_view text = head_[record].text;
  const Cells padded = cells_of(record), cells = without_padding(padded);
  const bool is_below_header = has_header() && record > header_;
  const bool is_as_wide = padded.size() == grid_.columns(), has_numbers = any(cells, is_number);
  if (starts_with_hash(text))
    return (is_next_to_table || head_[record].is_text()) &&
           is_row_despite_hash(text, padded, is_below_header);
  if (cells.empty()) return is_next_to_table;
  if (has_numbers && cells.size() == grid_.columns() && grid_.separator != ' ') return true;
  const bool has_labels = !all(sample_, resembles_number) && any(sample_, is_number);
  if (is_as_wide && is_below_header && !has_numbers && is_row_below_header(padded)) return true;

  if (cells.size() == grid_.columns()) {
    // Any sentence splits at spaces: "Experiment 3 results" and "Run 3 #5" are titles.
    const std::size_t words = count(cells, has_word);
    const bool follows_names = is_below_header || (record > 0 && fits(names_in(record - 1, ' ')));
    const bool is_sentence = !has_labels && !(is_next_to_table && follows_names) &&
                             words + (words > 0 && is_among('#', text)) > count(cells, is_number);
    if (has_numbers && !is_sentence) return true;
    // A lone cell, such as "about 5", has no neighbour to give it away.
    if (cells.size() == 1 && is_next_to_table && ends_in_number(trim(text))) return true;
    return all(cells, [&](auto& cell) {
      return is_label(&cell - cells.data()) || resembles_number(cell);
    });
  }
  if (!is_next_to_table) return false;
  if (has_labels && grid_.separator != ' ') return has_numbers || (is_as_wide && cells.size() == 1);
  return is_number(cells[0]) || (is_placeholder(cells[0]) && has_numbers) ||
         (any(cells, resembles_number) && any(cells, has_digit) && !any(cells, has_word)) ||
         (all(cells, resembles_number) && !consists_of(text, "-?*.,;|\t "));
}

void Layout::find_first_row(std::size_t top) {
  const bool has_numbers = any(sample_, is_number);
  next_ = has_numbers ? grid_.sample : head_.size();
  for (std::size_t r = 0; r < next_ && !has_header(); ++r) {
    if (is_header(r)) header_ = r;
  }
  bool is_next_to_table = true;
  for (std::size_t r = next_; r-- > top;) {
    if (is_empty_row(without_comment(head_[r].text)) && !options_.missing) continue;
    const bool is_row = may_be_row(r, is_next_to_table);
    if (is_row) next_ = r;
    is_next_to_table = is_next_to_table && (is_row || starts_with_hash(head_[r].text));
  }
  if (top == 0 && header_ >= next_) header_ = npos;
  if (!has_header() && has_numbers && next_ != grid_.sample) pass_numeric_header();
  if (next_ < head_.size() || (!options_.columns.empty() && header_ == grid_.sample)) return;
  file_.fail("line ", sample_line(), ", column 1: ", quoted_excerpt(head_[grid_.sample].text),
             " is text and not a number, and none of the first ", most_titles,
             " lines is a row of numbers; if one comes later, set skip_lines");
}

/// pandas calls columns 0, 1, 2 where they have no names. Other numbers may be names or values.
void Layout::pass_numeric_header() {
  const Cells cells = cells_of(next_);
  if (cells.size() != sample_.size() || cells.size() < 2) return;
  bool counts = !is_number(cells[0]);
  bool stands_out = cells[0].empty() && !sample_[0].empty() && !options_.missing;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    counts = counts && (c == 0 || cells[c] == std::to_string(c - 1));
    stands_out |= !is_number(cells[c]) && !is_placeholder(cells[c]) && is_number(sample_[c]);
  }
  const Index line = head_[next_].line;
  if (counts && (cells_of(next_ + 1)[0] == "0" || (cells[0].empty() && is_label(0)))) {
    header_ = next_++;
  } else if (!options_.columns.empty() && (stands_out || (counts && cells.size() > 2))) {
    file_.fail("line ", line, " may be a header or a row; set skip_lines to ", line,
               " for a header, or to ", line - 1);
  }
}

const Record* Layout::next_row(Cells& cells) {
  while (grid_.sample != npos) {
    const Record* record = next_ < head_.size()      ? &head_[next_++]
                           : records_.next(current_) ? &current_
                                                     : nullptr;
    const bool is_comment = record && starts_with_hash(record->text);
    if (hashes_.line > 0 && !is_comment) record = &hashes_;
    if (!record) break;
    grid_.split_row(*record, cells);
    if (!is_comment) {
      const bool is_filled =
          options_.missing && cells.size() == grid_.columns() && cells.size() > 1;
      if (cells[0].size() < 2 && is_empty_row(without_comment(record->text)) && !is_filled)
        continue;
      follows_row_ = true;
      return record;
    }
    const bool may_be_value = follows_row_ && grid_.columns() == 1 && is_hashes(trim(record->text));
    hashes_ = may_be_value ? *record : Record();
    follows_row_ = false;
    if (!is_row_despite_hash(record->text, cells, true)) continue;
    if (!is_label(0) || is_placeholder(cells[0]) || is_among(cells[0][1], digits)) return record;
    file_.fail("line ", record->line, " may be a comment or a row; put a space after the '#' ",
               "of a comment, or quotes around a label");
  }
  return nullptr;
}

}  // namespace viewkit::detail::io
