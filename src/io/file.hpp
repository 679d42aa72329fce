// Files whose every failure is an Error that names the function, the path and the cause.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <viewkit/detail/core/fail.hpp>

namespace viewkit::detail::io {

/// A file's own text, short and printable enough to stand in a message.
std::string quoted_excerpt(std::string_view text);

/// Owns a file descriptor, or none if its number is negative.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() { close(); }
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  operator int() const { return number_; }

  /// Returns whether it succeeded.
  bool close();

 private:
  int number_;
};

class File {
 public:
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  const char* function() const { return function_; }

  /// Throws Error("<function>: <path>: <parts...>").
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    detail::fail(function_, path_, ": ", parts...);
  }

 protected:
  File(const char* function, std::string path);
  ~File() = default;

  /// Throws with errno's text unless `succeeded`.
  void require(bool succeeded, const char* action) const;

  const char* function_;
  std::string path_;
  Descriptor descriptor_;
};

class InputFile : public File {
 public:
  InputFile(const char* function, std::string path);

  /// In bytes; a pipe or a device has none.
  std::optional<Index> size() const { return size_; }

  /// Returns how many bytes it read: fewer than asked only at the end of the file.
  Index read(char* data, Index bytes);

  /// Before the first read: takes all of a pipe into memory, where it has a size and can be reread.
  void drain_pipe();
  void rewind();

 private:
  std::optional<Index> size_;
};

/// Writes beside the file that the path leads to, and replaces it only in `commit`, for the same
/// users. What cannot be replaced (a pipe, a device, /dev/stdout) is written to directly.
class OutputFile : public File {
 public:
  OutputFile(const char* function, std::string path);
  ~OutputFile();

  /// A hint: the file will be this long.
  void reserve(Index bytes);
  void write(std::string_view bytes);
  void commit();

 private:
  void open_directly();
  void copy_over_old_file();

  std::string final_path_;
  std::string temporary_path_;  // Empty when writing directly, and once committed.
};

}  // namespace viewkit::detail::io
