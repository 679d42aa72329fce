// An array whose rank and element type are known only at run time. A View needs both at compile
// time, so this goes to the library's untyped layer rather than instantiate over a hundred kinds.
#pragma once

#include <memory>
#include <string>

#include "array_file.hpp"

namespace viewkit::driver {

/// Row-major and without gaps, in host memory.
class AnyArray {
 public:
  /// Throws Error for a file of another rank, and for text without numbers. With
  /// `keeps_integers`, it throws Inexact rather than round an integer in text.
  AnyArray(ArrayFile& file, NumberType type, int rank, const CsvOptions& options = {},
           bool keeps_integers = false);

  NumberType type() const { return source_.type; }
  bool is_complex() const;
  const detail::Shape& shape() const { return source_.view.shape; }
  const detail::io::Source& source() const { return source_; }

  /// Makes it a vector or, if it has one element, an array of rank 0.
  void flatten(int rank = 1) { source_.view.shape = {rank, {shape().size()}, {1}}; }

  /// Keeps the part that a slice of slice.hpp names.
  void keep(const std::string& slice);

  /// Gives each element the nearest value of that type. Throws Error for one beyond its range.
  void round_to(NumberType type);

  /// The element at a row-major position, exactly; of a complex one, its magnitude.
  long double level(detail::Index position) const;
  std::string text(detail::Index position, int precision) const;

  void print(std::ostream& out, const PrintOptions& options) const;

 private:
  const char* address(detail::Index position) const;
  /// Returns the memory that it had.
  std::unique_ptr<char[]> allocate(NumberType type, const detail::Shape& extents);

  std::string path_;
  std::unique_ptr<char[]> memory_;
  detail::io::Source source_;
};

}  // namespace viewkit::driver
