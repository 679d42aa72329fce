// Files that hold an array, as .npy or as text.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include <viewkit/detail/io/views.hpp>
#include <viewkit/detail/kokkos/checks.hpp>

#include "io/npy_header.hpp"

namespace viewkit::driver {

using detail::NumberType;

template <class T>
using Matrix = Kokkos::View<T**, Kokkos::LayoutRight>;

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// An input, which is text unless its name ends in .npy or is "file.npz:name". It can be read
/// several times, even if it is a pipe.
class ArrayFile {
 public:
  explicit ArrayFile(const std::string& path);

  const std::string& path() const { return path_; }
  bool is_text() const { return !header_; }

  /// `none` for text.
  NumberType type() const { return header_ ? header_->type : NumberType::none; }
  int rank() const { return header_ ? header_->shape.rank : 2; }
  /// Not for text.
  detail::Shape shape() const { return header_ ? header_->shape : detail::Shape(); }

  void read(const detail::io::Target& target, const CsvOptions& options = {});

  template <class View>
  View load() {
    return detail::load_view<View>(typename View::execution_space(), "viewkit", path_,
                                   [this](const auto& target) { read(target); });
  }

 private:
  std::string path_;
  std::shared_ptr<detail::io::Input> file_;
  std::optional<detail::io::NpyHeader> header_;
  bool is_at_start_ = true;
};

/// A subcommand's inputs. A path that is given twice is opened once, as a pipe must be.
class Inputs {
 public:
  ArrayFile& open(const std::string& path) { return files_.try_emplace(path, path).first->second; }

 private:
  std::map<std::string, ArrayFile> files_;
};

/// Throws Error unless the extension tells `save` a format.
void check_output_name(const std::string& path);

void save(const std::string& path, const detail::io::Source& source);

/// With the extents of `shape`, which has as many elements.
template <class T>
void save(const std::string& path, const Matrix<T>& matrix, const detail::Shape& shape) {
  const Kokkos::DefaultExecutionSpace exec;
  const detail::Call call(exec, "viewkit::save", matrix);
  detail::io::Source source = detail::source_of(exec, matrix, "viewkit::save");
  source.view.shape = detail::packed(shape);
  save(path, source);
}

}  // namespace viewkit::driver
