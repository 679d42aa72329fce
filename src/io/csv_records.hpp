// The records of a table, up to its footer. A record is a line that is not blank, or several lines
// if a quoted cell goes on in the next.
#pragma once

#include <deque>

#include "io/csv_words.hpp"
#include "io/lines.hpp"

namespace viewkit::detail::io {

struct Record {
  Index line = 0;
  std::string text;
  bool is_plain = false;  ///< As Lines has it.
  char separator = 0;     ///< Set at the top of a file, if the record has nothing but numbers.

  /// Whether it is more than a comment, as far as that shows without the table's layout.
  bool is_text() const { return !starts_with_hash(text) || starts_with_error_value(trim(text)); }
};

/// Where the quote is that opens a cell which `text` does not close, or npos.
inline std::size_t open_quote(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('"', at)) != npos;) {
    // Anywhere but at the start of a cell, it is a letter like any other.
    const std::string_view before = trim(text.substr(0, at));
    const bool opens = before.empty() || is_among(before.back(), ",;|\"") || text[at - 1] == '\t';
    const std::size_t end = opens ? end_of_quotes(text, at) : at + 1;
    if (end == npos)
      return starts_with_hash(text) || without_comment(text).size() <= at ? npos : at;
    at = end;
  }
  return npos;
}

class Records {
 public:
  Records(Input& file, int footer) : file_(file), lines_(file), footer_(footer) {}

  Index lines_read() const { return lines_.number(); }

  /// Returns false at the end.
  bool next(Record& record) {
    if (footer_ == 0) return read(record);
    while (held_.empty() || held_texts_ - held_.front().is_text() < footer_) {
      if (!read(record)) {
        if (held_texts_ < footer_)
          file_.fail("skip_footer is ", footer_, ", but the file has only ", held_texts_, " lines");
        return false;
      }
      held_texts_ += held_.emplace_back(std::move(record)).is_text();
    }
    pop(held_, record);
    held_texts_ -= record.is_text();
    return true;
  }

 private:
  static constexpr Index most_record_lines = 1000;

  static void pop(std::deque<Record>& queue, Record& record) {
    record = std::move(queue.front());
    queue.pop_front();
  }

  bool read_line(Record& record) {
    const auto text = lines_.next();
    if (text) record.text.erase().append(*text);
    record.line = lines_.number();
    record.is_plain = lines_.is_plain();
    return text.has_value();
  }

  bool read(Record& record) {
    do {
      if (!ahead_.empty()) {
        pop(ahead_, record);
      } else if (!read_line(record)) {
        return false;
      }
    } while (record.text.find_first_not_of(' ') == npos);
    while (!record.is_plain && close(record, open_quote(record.text))) continue;
    return true;
  }

  /// Adds the lines up to the quote that ends the cell. A title may have a quote that none ends.
  bool close(Record& record, std::size_t quote) {
    if (quote == npos) return false;
    std::string text = record.text;
    std::size_t taken = 0, end = npos;
    for (Record line; end == npos; ++taken) {
      if (taken == ahead_.size() && read_line(line)) ahead_.push_back(line);
      if (taken == ahead_.size() || ahead_[taken].line > record.line + most_record_lines)
        return false;
      (text += '\n') += ahead_[taken].text;
      if (is_among('"', ahead_[taken].text)) end = end_of_quotes(text, quote);
    }
    if (end < text.size() && !is_among(text[end], separators)) return false;
    record.text = std::move(text);
    ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(taken));
    return true;
  }

  const File& file_;
  Lines lines_;
  std::deque<Record> ahead_;  // Lines read in search of a closing quote.
  int footer_;
  std::deque<Record> held_;  // Records that may yet turn out to be the footer.
  int held_texts_ = 0;
};

}  // namespace viewkit::detail::io
