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

  /// Valid until the next call.
  std::optional<std::string_view> next() {
    std::size_t length = 0;
    for (;; read_block()) {
      const char* const first = text_.data() + start_;
      const char* const last = text_.data() + text_.size();
      length =
          std::find_if(first + length, last, [](char c) { return c == '\n' || c == '\r'; }) - first;
      // The byte after a CR must be there too.
      if (at_end_ || start_ + length + 1 < text_.size()) break;
    }
    if (start_ >= text_.size()) return std::nullopt;
    const std::string_view rest = std::string_view(text_).substr(start_);
    start_ += length + (rest.substr(length, 2) == "\r\n" ? 2 : 1);
    ++number_;
    return rest.substr(0, length);
  }

 private:
  void read_block() {
    constexpr Index block = 1 << 16;
    text_.erase(0, start_);
    start_ = 0;
    const std::size_t kept = text_.size();
    text_.resize(kept + block);
    const Index count = file_.read(text_.data() + kept, block);
    text_.resize(kept + count);
    at_end_ = count < block;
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
};

}  // namespace viewkit::detail::io
