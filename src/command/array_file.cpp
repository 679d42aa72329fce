#include "array_file.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "collection.hpp"
#include "command.hpp"
#include "io/readers.hpp"

namespace viewkit::driver {

namespace io = detail::io;

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

ArrayFile::ArrayFile(const std::string& path) : path_(path), file_(open_in_npz(path)) {
  if (!file_) {
    const auto file = std::make_shared<io::InputFile>("viewkit", path);
    if (is_npz(path)) file->fail("holds several arrays; name one, as in ", path, ":NAME");
    file->drain_pipe();
    file_ = file;
    if (extension_of(path) != ".npy") return;
  }
  header_ = io::read_npy_header(*file_);
  is_at_start_ = false;
}

void ArrayFile::read(const io::Target& target, const CsvOptions& options) {
  if (!std::exchange(is_at_start_, false)) file_->rewind();
  is_text() ? io::read_csv(*file_, target, options) : io::read_npy(*file_, target);
}

void check_output_name(const std::string& path) {
  for (const char* known : {".npy", ".csv", ".tsv", ".txt"}) {
    if (extension_of(path) == known) return;
  }
  throw Error("'" + path + "' must end in .npy, .csv, .tsv or .txt, which tells its format");
}

void save(const std::string& path, const io::Source& source) {
  check_output_name(path);
  flush_output();
  const std::string extension = extension_of(path);
  if (extension == ".npy") return io::save_npy(path, source);
  const detail::Shape& shape = source.view.shape;
  if (shape.rank != 1 && shape.rank != 2) {
    throw Error(path + ": a table has rank 1 or 2, but the array (" + detail::extents_text(shape) +
                ") has rank " + std::to_string(shape.rank));
  }
  io::save_csv(path, source, {extension == ".tsv" ? '\t' : ','});
}

}  // namespace viewkit::driver
