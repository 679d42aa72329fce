#include "io/csv_grid.hpp"

#include <map>
#include <tuple>

namespace viewkit::detail::io {
namespace {

bool is_filled(std::string_view cell) { return !cell.empty(); }

bool may_separate(char separator, std::string_view line, const CsvOptions& options) {
  if (options.separator) return separator == options.separator;
  return separator != options.decimal_mark &&
         is_among(separator, separator == ' ' ? trim(line) : line);
}

/// The separator of a table with one column.
char unused_separator(const CsvOptions& options) {
  return options.separator.value_or(options.decimal_mark == ',' ? ';' : ',');
}

/// The separator and the width of a table that has text in each row. Its last lines decide.
Grid most_usual_grid(const File& file, const Cells& lines, const CsvOptions& options) {
  std::tuple<bool, Index, Index> best;  // Whether there are numbers, how many lines, and numbers.
  Grid grid{unused_separator(options), false, 1};
  Cells cells;
  for (const char separator : std::string_view(";|\t, ")) {
    std::map<std::size_t, decltype(best)> scores;
    for (std::size_t i = lines.size() - lesser<std::size_t>(lines.size(), 50); i < lines.size();
         ++i) {
      const bool follows_comma =
          separator == ' ' && !options.separator && lines[i].find(", ") != npos;
      if (!may_separate(separator, lines[i], options) || follows_comma) continue;
      split(lines[i], separator, cells);
      auto& [has_numbers, alike, numbers] = scores[cells.size()];
      has_numbers = (numbers += count(cells, is_number)) > 0;
      if (cells.size() > 1) ++alike;
      if (scores[cells.size()] > best)
        best = scores[cells.size()], grid = {separator, false, cells.size()};
    }
    if (separator == ' ' && grid.separator == ',' && std::get<0>(best) &&
        any(scores, [&](const auto& other) { return other.second == best; }))
      file.fail("both commas and spaces may separate the cells; set separator");
  }
  return grid;
}

}  // namespace

char separator_of_numbers(std::string_view line, const CsvOptions& options) {
  line = without_comment(line);
  Cells cells;
  const auto fits = [&](char separator, std::size_t least) {
    split(line, separator, cells);
    return cells.size() >= least && any(cells, is_filled) &&
           all(cells, [](auto cell) { return cell.empty() || is_number(cell); });
  };
  for (const char separator : separators) {
    if (may_separate(separator, line, options) && fits(separator, 2)) return separator;
  }
  return fits(unused_separator(options), 1) ? unused_separator(options) : 0;
}

Grid Grid::of(const File& file, const std::vector<Record>& head, std::size_t first,
              const CsvOptions& options) {
  const auto text_of = [&](std::size_t r) {  // A label may have a '#' before the numbers.
    const std::string_view line = head[r].text, bare = without_comment(line);
    return !head[r].is_text() || is_empty_row(bare) ? ""
           : has_digit(bare) || !has_digit(line)    ? bare
                                                    : line;
  };
  Grid grid;
  Cells cells, lines;
  for (std::size_t r = first; r < head.size() && grid.width == 0; ++r) {
    if (text_of(r).empty()) continue;
    lines.push_back(text_of(r));
    if (const char separator = head[r].separator) {
      split(without_comment(head[r].text), separator, cells);
      grid = {separator, separator == '\t' && !options.separator, cells.size()};
    }
  }
  if (grid.width == 0) grid = most_usual_grid(file, lines, options);
  if (grid.may_align) grid.indent = grid.width;
  for (std::size_t r = first; r < head.size(); ++r) {
    split(text_of(r), grid.separator, cells);
    const bool is_row = cells.size() == grid.width && any(cells, is_number);
    if (is_row || (grid.end == 0 && !text_of(r).empty())) grid.sample = r;
    if (is_row) grid.include(cells);
  }
  if (grid.end == 0) grid.indent = 0, grid.end = grid.width;
  return grid;
}

void Grid::include(const Cells& cells) {
  for (std::size_t c = 0; c < width; ++c) {
    if (is_filled(cells[c])) indent = lesser(indent, c), end = greater(end, c + 1);
  }
}

void Grid::split_row(const Record& record, Cells& cells) const {
  const std::string_view line = record.text;
  // A '#' begins a comment only where the row is complete without the rest.
  for (auto bare = record.is_plain ? line : without_comment(line);;
       bare = without_comment(line, bare.size() + 1)) {
    split(bare, separator, cells);
    // A spreadsheet writes equally many tabs in each row, and then every one of them counts.
    if (may_align && cells.size() != width) {
      split(bare, ' ', cells);
      if (cells.size() == columns() && all(cells, is_number)) return;
      split(bare, separator, cells);
    }
    if (cells.size() >= end || bare.size() == line.size()) break;
  }
  const bool is_full = cells.size() == width;
  while (cells.size() > end && cells.back().empty()) cells.pop_back();
  const auto padding = cells.begin() + lesser<Index>(indent, cells.size() - 1);
  if (std::none_of(cells.begin(), padding, is_filled)) {
    cells.erase(cells.begin(), padding);
  } else if (is_full) {
    cells.resize(width);  // The indent was a column after all, so this row is too long.
  }
}

}  // namespace viewkit::detail::io
