// Writes a table so that a load needs no options, whichever the save had.
#include <algorithm>
#include <functional>
#include <ostream>
#include <utility>
#include <vector>

#include <viewkit/detail/io/io.hpp>

#include "io/csv_words.hpp"
#include "io/number.hpp"
#include "io/staging.hpp"

namespace viewkit::detail::io {
namespace {

/// The header's line. It is a comment if a load could take it for a row, or for a table's only
/// text.
std::string header_of(const char* function, const CsvOptions& options, const Shape& shape,
                      char separator) {
  const Index columns = shape.rank == 2 ? shape.extents[1] : 1;
  if (static_cast<Index>(options.columns.size()) != columns)
    fail(function, "columns has ", options.columns.size(), " names for ", columns, " columns");
  std::string line;
  bool is_comment = shape.size() == 0;
  for (const auto& column : options.columns) {
    const auto* const name = std::get_if<std::string>(&column);
    if (!name) fail(function, "columns must be names, for the header; a subview saves only some");
    if (any(*name, [](unsigned char c) { return c < ' '; }))
      fail(function, "the name ", quoted_excerpt(*name), " has a control character");
    const std::string_view bare = trim(*name);
    is_comment = is_comment || resembles_number(bare) || ends_in_number(bare);

    // The apostrophe keeps a spreadsheet from running the name as a formula.
    std::string cell = bare.find_first_of("=+-@") == 0 ? "'" : "";
    for (const char c : bare) cell.append(c == '"' ? 2 : 1, c);
    const bool needs_quotes = cell.empty() || cell.find_first_of(",;| \"#(") != npos;
    line += (needs_quotes ? '"' + cell + '"' : cell) + separator;
  }
  line.back() = '\n';
  return is_comment ? "# " + line : line;
}

void write_table(const char* function, const Source& source, const CsvOptions& options,
                 const std::function<void(std::string_view)>& write) {
  const char mark = options.decimal_mark.value_or('.');
  const char separator = options.separator.value_or(mark == ',' ? ';' : ',');
  const RawView& view = source.view;
  const Index columns = view.shape.rank == 2 ? view.shape.extents[1] : 1;
  if (!options.columns.empty()) write(header_of(function, options, view.shape, separator));

  // In a single column, a decimal comma would pass for the separator.
  const bool is_quoted = columns == 1 && mark == ',';
  // Where 1.234 could mean 1234, the first number with a mark gets a further 0 if it has that form.
  bool is_mark_plain = (columns > 1 && separator == ';') == (mark == ',');

  constexpr Index block = 1 << 18;
  std::vector<char> text(block + max_number_text + 4);
  char* end = text.data();
  const auto flush = [&] {
    if (mark != '.') std::replace(text.data(), end, '.', mark);
    write({text.data(), static_cast<std::size_t>(end - text.data())});
    end = text.data();
  };
  Index column = 0;
  ElementBytes bytes(source, source.type);
  for (std::string_view piece; !(piece = bytes.next()).empty();) {
    for (std::size_t at = 0; at < piece.size(); at += view.element_size) {
      char* const start = end;
      end = write_number(start, source.type, piece.data() + at, 0);
      if ((is_quoted || !is_mark_plain) && std::find(start, end, '.') != end) {
        if (!std::exchange(is_mark_plain, true) &&
            may_be_grouped({start, static_cast<std::size_t>(end - start)}))
          *end++ = '0';
        if (is_quoted) {
          end = std::fill_n(end, 2, '"');
          std::rotate(start, end - 1, end);
        }
      }
      if (++column == columns) column = 0;
      *end++ = column == 0 ? '\n' : separator;
      if (end - text.data() >= block) flush();
    }
  }
  flush();
}

}  // namespace

void save_csv(const std::string& path, const Source& source, const CsvOptions& options) {
  check_options("viewkit::save_csv", options);
  OutputFile file("viewkit::save_csv", path);
  write_table(file.function(), source, options, [&](std::string_view text) { file.write(text); });
  file.commit();
}

void write_csv(std::ostream& out, const Source& source, const CsvOptions& options) {
  check_options("viewkit::write_csv", options);
  write_table("viewkit::write_csv", source, options, [&](std::string_view text) {
    if (!out.write(text.data(), static_cast<std::streamsize>(text.size())).flush()) {
      fail("viewkit::write_csv", "cannot write to the stream");
    }
  });
}

}  // namespace viewkit::detail::io
