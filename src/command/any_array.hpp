// An array whose rank and element type are those of its file. A View needs both at compile time,
// so this goes to the library's untyped layer rather than instantiate over a hundred kinds.
#pragma once

#include <memory>
#include <string>

#include <viewkit/detail/io/io.hpp>

namespace CLI {
class App;
}

namespace viewkit::driver {

struct InputOptions {
  std::string path;
  std::string type;              ///< Empty: the file's own, or float64 for text.
  int rank = 0;                  ///< Of a table. 0: a vector for one column, else a matrix.
  std::int64_t skip_lines = -1;  ///< Negative: skip titles and headers.
  CsvOptions csv;
};

/// The positional argument for the file, and the options that say how to read it.
void add_input(CLI::App& app, InputOptions& input);

class AnyArray {
 public:
  explicit AnyArray(const InputOptions& input);

  const detail::Shape& shape() const { return source_.view.shape; }
  bool is_complex() const;

  /// The element at a row-major position, exactly; of a complex one, its magnitude.
  long double level(detail::Index position) const;
  std::string text(detail::Index position, int precision) const;

  void print(std::ostream& out, const PrintOptions& options) const;

  /// In the format of the path's extension.
  void save(const std::string& path) const;

 private:
  const char* address(detail::Index position) const;

  std::string path_;
  std::unique_ptr<char[]> memory_;
  detail::io::Source source_;
};

}  // namespace viewkit::driver
