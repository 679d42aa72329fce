// What the readers and writers in src/io know of a View. Needs no Kokkos.
#pragma once

#include <functional>
#include <iosfwd>
#include <memory>
#include <string>

#include <viewkit/detail/core/number_type.hpp>
#include <viewkit/detail/core/raw_view.hpp>
#include <viewkit/io_types.hpp>

namespace viewkit::detail::io {

/// How much of a View is in host memory at a time.
inline constexpr Index piece_bytes = 8 << 20;

/// A View to write.
struct Source {
  NumberType type;
  RawView view;
  Copier copy;
  std::shared_ptr<char[]> staging = {};  ///< Optional: `piece_bytes` that the device fills fast.
};

/// A View to create once the file has told its extents, or one that exists.
struct Target {
  static constexpr Index any_extent = -1;

  NumberType type;
  Shape required;  ///< The rank, and the extents that are fixed.
  std::function<RawView(const Shape&)> allocate;
  Copier copy;
  bool has_any_rank = false;    ///< Whether a lower rank than the required one will do too.
  bool exists = false;          ///< Then nothing is written until the whole file is known to fit.
  bool keeps_integers = false;  ///< Then text that spells an integer is never rounded.
};

/// A check reads a file's elements as a load does, but writes nothing.
enum class Pass { check, load };

void save_npy(const std::string& path, const Source& source);
void load_npy(const std::string& path, const Target& target);

void save_csv(const std::string& path, const Source& source, const CsvOptions& options);
void write_csv(std::ostream& out, const Source& source, const CsvOptions& options);
void load_csv(const std::string& path, const Target& target, const CsvOptions& options);

/// A View of any element type, to print.
struct Printable {
  std::string label;
  std::string element_type;
  RawView view;
  Copier copy;
  std::function<std::string(const void* element, int precision)> text;
  Origin origin = {};
};

void print(std::ostream& out, const Printable& printable, const PrintOptions& options);

}  // namespace viewkit::detail::io
