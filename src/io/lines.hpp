// The lines of a text file, read a block at a time.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "io/file.hpp"

namespace viewkit::detail::io {

/// Lines end in LF, CRLF, CR or the end of the file. A UTF-8 byte-order mark is left out.
class Lines {
 public:
  explicit Lines(Input& file) : file_(file) {
    read_block();
    if (text_.rfind("\xef\xbb\xbf", 0) == 0) start_ = 3;
  }

  /// The number of the line that `next` last gave, from 1.
  Index number() const { return number_; }

  /// Whether that line is sure to have no quote and no '#', which spares a search for them.
  bool is_plain() const { return is_plain_; }

  /// Valid until the next call.
  std::optional<std::string_view> next() {
    std::size_t length = 0;
    for (;; read_block()) {
      const std::string_view rest = std::string_view(text_).substr(start_);
      length = has_returns_
                   ? std::find_if(rest.begin() + length, rest.end(), is_line_end) - rest.begin()
                   : lesser(rest.find('\n', length), rest.size());
      // The byte after a CR must be there too.
      if (at_end_ || start_ + length + 1 < text_.size()) break;
    }
    if (start_ >= text_.size()) return std::nullopt;
    const std::string_view rest = std::string_view(text_).substr(start_);
    start_ += lesser(length + (rest.substr(length, 2) == "\r\n" ? 2 : 1), rest.size());
    ++number_;
    return rest.substr(0, length);
  }

 private:
  static constexpr auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };

  void read_block() {
    constexpr Index block = 1 << 16;
    text_.erase(0, start_);
    start_ = 0;
    const std::size_t kept = text_.size();
    text_.resize(kept + block);
    const Index count = file_.read(text_.data() + kept, block);
    text_.resize(kept + count);
    at_end_ = count < block;
    has_returns_ = text_.find('\r') != std::string::npos;
    is_plain_ = text_.find('"') == std::string::npos && text_.find('#') == std::string::npos;
    if (text_.find('\0', kept) == std::string::npos) return;
    if (text_.rfind("\xff\xfe", 0) == 0 || text_.rfind("\xfe\xff", 0) == 0) {
      file_.fail("the text is UTF-16; save it as UTF-8");
    }
    file_.fail("has NUL bytes, so it is not UTF-8 or ASCII text but a binary file or UTF-16");
  }

  Input& file_;
  std::string text_;
  std::size_t start_ = 0;
  Index number_ = 0;
  bool at_end_ = false;
  bool has_returns_ = false;
  bool is_plain_ = false;
};

}  // namespace viewkit::detail::io
