// Files for the tests of readers and writers.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <locale>
#include <stdexcept>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/error.hpp>

namespace viewkit::test {

/// A new folder that is removed with this object.
class Scratch {
 public:
  Scratch() : folder_(std::filesystem::temp_directory_path() / "viewkit-test-XXXXXX") {
    if (!mkdtemp(folder_.data())) throw std::runtime_error("cannot create " + folder_);
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(const std::string& name) const { return folder_ + '/' + name; }

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const {
    std::filesystem::remove(path(name));  // Truncating would make ext4 flush the file on closing.
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

  std::string read(const std::string& name) const {
    std::ifstream file(path(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  std::ptrdiff_t file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

 private:
  std::string folder_;
};

/// A .npy file of format version 1.
inline std::string npy_file(const std::string& dictionary, const std::string& data = {}) {
  const std::string version_and_length{1, 0, static_cast<char>(dictionary.size() % 256),
                                       static_cast<char>(dictionary.size() / 256)};
  return "\x93NUMPY" + version_and_length + dictionary + data;
}

/// The message of the Error that `action` throws, or nothing.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

/// While it lives, the global locale writes 1234.5 as 1.234,5.
class GermanNumbers {
 public:
  GermanNumbers() : previous_(std::locale::global({std::locale::classic(), new Punctuation})) {}
  ~GermanNumbers() { std::locale::global(previous_); }

 private:
  struct Punctuation : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };

  std::locale previous_;
};

}  // namespace viewkit::test
